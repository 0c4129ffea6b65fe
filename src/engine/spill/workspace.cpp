#include "engine/spill/workspace.h"

#include <algorithm>

#include "base/memory.h"

namespace treefold {
namespace {

constexpr std::size_t kMegabyte = std::size_t{1} << 20;

std::size_t bytes_for_others(std::size_t threads) { return (48 + (16 * threads)) * kMegabyte; }

std::size_t bytes_for_tables(std::size_t threads) {
  return memory_limit() - std::min(bytes_for_others(threads), memory_limit() / 2);
}

}  // namespace

Workspace::Workspace(Context& context, std::size_t spill_bytes)
    : context_(&context),
      quarter_(bytes_for_tables(context.threads) / 4),
      piece_weight_(spill_bytes != 0 ? std::min(spill_bytes, quarter_) : quarter_),
      most_weight_(2 * quarter_) {}

std::size_t Workspace::run_weight(std::size_t places) const {
  constexpr std::size_t kCachedBytes = 4 * kMegabyte;
  constexpr std::size_t kGoodBlockBytes = kMegabyte / 8;
  const std::size_t affordable = std::max<std::size_t>(quarter_ / (4 * context_->threads), 1);
  return std::min(affordable, std::max(kCachedBytes, places * kGoodBlockBytes));
}

std::size_t Workspace::pieces_for(std::size_t weight) const {
  constexpr std::size_t kMostPieces = 128;
  // A quarter more than would just fit, as they will not be equal.
  return std::clamp<std::size_t>(((weight + (weight / 4)) / piece_weight_) + 1, 2, kMostPieces);
}

std::shared_ptr<const void> Workspace::hold(std::size_t weight) {
  const bool fits = (held_ += weight) <= piece_weight_;
  const std::shared_ptr<const void> token(this, [this, weight](const void*) { held_ -= weight; });
  return fits ? token : nullptr;
}

Error Workspace::too_heavy(std::string_view what, std::size_t weight, std::string_view remedy) const {
  const std::size_t enough = ((2 * weight) + bytes_for_others(context_->threads)) / kMegabyte;
  return resource_error("too-large", fmt::format("{} must be in memory at once, and take about {} MB", what,
                                                 (weight / kMegabyte) + 1))
      .with_hint(fmt::format("raise --memory-limit to {}MB or more, or {}", enough + 1, remedy));
}

}  // namespace treefold
