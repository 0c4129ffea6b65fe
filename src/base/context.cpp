#include "base/context.h"

#include <utility>

#include "base/errors.h"
#include "base/strings.h"

namespace treefold {
namespace {

constexpr unsigned kPositionBits = 42;

}  // namespace

void Context::check_cancel() const {
  if (cancel != nullptr && cancel->load(std::memory_order_relaxed)) {
    throw Error(Fault::interrupted, {Diagnostic{.code = "interrupted", .message = "interrupted; no file was changed"}});
  }
}

Ordinal Context::add_file(Locator locator) {
  const std::scoped_lock lock(mutex_);
  files_.push_back(std::move(locator));
  return (files_.size() - 1) << kPositionBits;
}

std::optional<DataPlace> Context::place_of(Ordinal ordinal) const {
  if (ordinal == kNoOrdinal) return std::nullopt;
  std::unique_lock lock(mutex_);
  const Locator locator = files_.at(ordinal >> kPositionBits);
  lock.unlock();
  return locator(ordinal & ((Ordinal{1} << kPositionBits) - 1));
}

void Context::warn(Diagnostic diagnostic, std::uint64_t count, Ordinal ordinal) {
  const MappingPlace span = diagnostic.span.value_or(MappingPlace{});
  const std::scoped_lock lock(mutex_);
  Tally& tally = warnings_[{span.line, span.column, diagnostic.message}];
  tally.count += count;
  if (ordinal <= tally.ordinal) {
    tally.ordinal = ordinal;
    tally.diagnostic = std::move(diagnostic);
  }
}

void Context::forget_warnings() {
  const std::scoped_lock lock(mutex_);
  warnings_.clear();
}

std::vector<Context::Tally> Context::take_tallies() {
  const std::scoped_lock lock(mutex_);
  std::vector<Tally> tallies;
  for (auto& [key, tally] : std::exchange(warnings_, {})) tallies.push_back(std::move(tally));
  return tallies;
}

std::vector<Diagnostic> Context::take_warnings() {
  std::vector<Diagnostic> warnings;
  for (Tally& tally : take_tallies()) {
    if (tally.count != 0) tally.diagnostic.message += fmt::format(" ({})", counted(tally.count, "time"));
    if (tally.ordinal != kNoOrdinal) tally.diagnostic.place = place_of(tally.ordinal);
    warnings.push_back(std::move(tally.diagnostic));
  }
  return warnings;
}

}  // namespace treefold
