#include "plan/passes/passes.h"

namespace treefold {
namespace {

void for_each_select(LogicalPlan& plan, void (*pass)(LogicalSelect&)) {
  for (LogicalNode& node : plan.nodes) {
    if (auto* select = std::get_if<LogicalSelect>(&node.what)) pass(*select);
  }
}

}  // namespace

void run_passes(LogicalPlan& plan, bool optimizes) {
  if (!optimizes) return require_columns(plan, /*prunes=*/false);
  require_columns(plan, /*prunes=*/true);
  push_down_filters(plan);
  push_down_limits(plan);
  for_each_select(plan, find_correlations);
  for_each_select(plan, use_aggregate_states);
  for_each_select(plan, choose_join_indexes);
  for_each_select(plan, look_up_cases);
  for_each_select(plan, share_subexpressions);
}

}  // namespace treefold
