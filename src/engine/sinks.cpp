#include "engine/sinks.h"

#include "values/gather.h"

namespace treefold {

TargetSink::TargetSink(Target& target, std::optional<std::uint64_t> limit, MorselRun& run)
    : target_(&target), limit_(limit), run_(&run), counting_(run.add_lane()), writing_(run.add_lane()) {}

void TargetSink::take(const Batch& batch, MorselRun::Part part) {
  std::size_t taken = batch.size();
  std::uint64_t first = 0;
  if (limit_ || target_->counts_records()) {
    run_->in_turn(counting_, part, [&] {
      if (limit_) taken = std::min<std::uint64_t>(taken, *limit_ - records_);
      first = target_->count(slice(batch, 0, taken), records_.fetch_add(taken));
    });
  } else {
    records_ += taken;
  }
  auto write = target_->prepare(slice(batch, 0, taken), first);
  run_->defer(writing_, part, [this, taken, write = std::move(write)] {
    write();
    if (target_->drops_records()) dropped_ += taken;
  });
}

}  // namespace treefold
