// The words of a reference after the first, and the arrays that they pass through.
#pragma once

#include "steps/node/names.h"

namespace treefold {

// `root.steps[0].steps[1]`, where the root is anything but a member.
struct Path {
  explicit Path(const Syntax& syntax);

  const Syntax* root;
  std::vector<const Syntax*> steps;
};

// The arrays that a source or an aggregate enters, each inside the one before.
struct Descent {
  std::vector<Expansion> expansions;
  std::vector<Level> levels;
};

class PathWalker {
 public:
  // Without a `descent`, arrays that no row stands on stay arrays.
  PathWalker(const Viewpoint& from, StepState& step, Descent* descent)
      : from_(&from), step_(&step), descent_(descent) {}

  // `start` is what the path gives after `done` of its steps. An array at the end is not entered.
  ExprPtr walk(Found start, const Path& path, std::size_t done = 0);

  // The element of `list` that a row stands on. Failing that, it enters the list if it can, or gives null.
  ExprPtr element_of(const ExprPtr& list);
  // Whether or not a row stands in it already.
  ExprPtr enter(const ExprPtr& list);
  [[nodiscard]] const Level* level_of(Slot slot) const;

 private:
  ExprPtr step_into(ExprPtr at, const Syntax& step, bool is_last);

  const Viewpoint* from_;
  StepState* step_;
  Descent* descent_;
};

ExprPtr null_constant(const Span& span);

}  // namespace treefold
