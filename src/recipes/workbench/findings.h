// The warnings of one piece of work, out of a context that serves many.
#pragma once

#include "base/context.h"

namespace treefold {

// While one lives, the context holds only the warnings that have been given since it was made.
class OwnWarnings {
 public:
  explicit OwnWarnings(Context& context) : context_(&context), earlier_(context.take_tallies()) {}
  OwnWarnings(const OwnWarnings&) = delete;
  OwnWarnings& operator=(const OwnWarnings&) = delete;
  ~OwnWarnings();

  void move_to(std::vector<Diagnostic>& warnings);

 private:
  Context* context_;
  std::vector<Context::Tally> earlier_;
};

// Adds those that `all` lacks.
void add_new(std::vector<Diagnostic>& all, const std::vector<Diagnostic>& more);

// As a run would give them: without the warnings that are allowed, and under `strict` with the others as errors.
std::vector<Diagnostic> under_policy(std::vector<Diagnostic> diagnostics, WarningPolicy policy, const Context& context);

}  // namespace treefold
