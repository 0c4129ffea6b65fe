// A node's sources: what its rows stand on, and how they are reached.
#pragma once

#include "steps/node/scope.h"

namespace treefold {

struct BoundSource {
  Side side;
  std::set<Slot> slots;  // that the side binds
  JoinKind kind = JoinKind::inner;
  std::vector<ExprPtr> conditions;
};

// Adds the source to the scope of `view`, after those that it has. $parent and $group add all of the parent's.
BoundSource bind_source(const Syntax& source, const Viewpoint& view, StepState& step);

}  // namespace treefold
