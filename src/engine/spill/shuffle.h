// Sorts, groups or drops repeats in a table that does not fit in memory: a range of keys at a time.
#pragma once

#include "engine/spill/table.h"
#include "plan/division.h"

namespace treefold {

// The stage's operator is a ShuffleOperator.
std::unique_ptr<Scan> run_in_ranges(const Stage& stage, Table input, Workspace& workspace);

}  // namespace treefold
