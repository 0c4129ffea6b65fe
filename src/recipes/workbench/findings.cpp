#include "recipes/workbench/findings.h"

#include <algorithm>

namespace treefold {

OwnWarnings::~OwnWarnings() {
  context_->forget_warnings();
  for (auto& [diagnostic, count, ordinal] : earlier_) context_->warn(std::move(diagnostic), count, ordinal);
}

void OwnWarnings::move_to(std::vector<Diagnostic>& warnings) { add_new(warnings, context_->take_warnings()); }

void add_new(std::vector<Diagnostic>& all, const std::vector<Diagnostic>& more) {
  const auto identity = [](const Diagnostic& one) {
    return std::tuple(std::string_view(one.message), one.span ? one.span->line : 0, one.span ? one.span->column : 0);
  };
  for (const Diagnostic& one : more) {
    if (std::ranges::count(all, identity(one), identity) == 0) all.push_back(one);
  }
}

std::vector<Diagnostic> under_policy(std::vector<Diagnostic> diagnostics, WarningPolicy policy,
                                     const Context& context) {
  policy.add(context.policy);
  std::vector<Diagnostic> kept;
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == Severity::error) {
      kept.push_back(std::move(diagnostic));
      continue;
    }
    try {
      add_new(kept, policy.sift({std::move(diagnostic)}));
    } catch (const Error& forbidden) {
      add_new(kept, forbidden.diagnostics());
    }
  }
  return kept;
}

}  // namespace treefold
