// Which rows of its other inputs a piece of a stage's first input needs.
#pragma once

#include "plan/division.h"
#include "steps/node/operator.h"

namespace treefold {

// Whether the rows that no key finds make no difference to the join.
inline bool is_keyed(const Join& join) { return !join.side_keys.empty() && !keeps_unmatched_right(join.kind); }

// The stage must outlive the result.
std::vector<KeyedInput> find_lookups(const NodeStage& stage);

}  // namespace treefold
