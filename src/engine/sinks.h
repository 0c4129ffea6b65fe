// Gives a pipeline's batches to a target, in their order.
// `take` is called for every part of every morsel, from any thread.
#pragma once

#include <atomic>

#include "base/parallel.h"
#include "formats/target.h"

namespace treefold {

class TargetSink {
 public:
  TargetSink(Target& target, std::optional<std::uint64_t> limit, MorselRun& run);

  void take(const Batch& batch, MorselRun::Part part);
  [[nodiscard]] bool is_full() const { return records_ == limit_; }
  [[nodiscard]] std::uint64_t records() const { return records_ - dropped_; }

 private:
  Target* target_;
  std::optional<std::uint64_t> limit_;
  MorselRun* run_;
  MorselRun::Lane counting_;
  MorselRun::Lane writing_;
  std::atomic<std::uint64_t> records_ = 0;
  std::uint64_t dropped_ = 0;  // the batches that a closed pipe did not take whole
};

}  // namespace treefold
