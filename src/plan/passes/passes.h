// The passes over a logical plan. Each has a file, and a line in passes.cpp.
//
// No pass changes a result. None makes a row raise an error that the mapping as written would not, and none takes away
// a computation that could fail, or a count in the summary. Only rows and pairs that are never looked at go unchecked.
#pragma once

#include "plan/logical.h"

namespace treefold {

// Without `optimizes`, it only finds the columns that each node reads as it stands.
void run_passes(LogicalPlan& plan, bool optimizes);

// Finds the values of its parent that a nested node depends on, so that it is worked out once for each of them.
void find_correlations(LogicalSelect& select);
// Gives a group states in place of its rows, where only aggregates look at them.
void use_aggregate_states(LogicalSelect& select);
// Finds what an index can do for a join's condition beyond its equalities.
void choose_join_indexes(LogicalSelect& select);
// Finds by hash the branch of a CASE that maps values to constants.
void look_up_cases(LogicalSelect& select);
// Has an expression that stands in several places computed once.
void share_subexpressions(LogicalSelect& select);

// These fill in `requests`, from the targets back to the sources.

// If it `prunes`, it also drops what computes the columns that nothing needs.
void require_columns(LogicalPlan& plan, bool prunes);
void push_down_filters(LogicalPlan& plan);
// Also tells a sort how many of its rows are looked at.
void push_down_limits(LogicalPlan& plan);

}  // namespace treefold
