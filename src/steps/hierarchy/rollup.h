// The option `rollup`: expressions whose aggregates run over a node and all below it.
#pragma once

#include "steps/hierarchy/subtree_aggregate.h"

namespace treefold::hierarchy {

struct Rollup {
  Text name;
  ExprPtr value;  // in which slot i stands for input i
  // An aggregate, or a column of the first stage in the row that enters the node.
  std::vector<std::variant<SubtreeAggregate, std::size_t>> inputs;
};

std::vector<Rollup> bind_rollups(const Step& step);

// All must outlive the result.
SubtreeValues prepare(const Rollup& rollup, const Hierarchy& hierarchy, Context& context);

}  // namespace treefold::hierarchy
