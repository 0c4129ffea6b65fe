#include "engine/morsels.h"

namespace treefold {
namespace {

// Chooses how much input a morsel gets. What a morsel makes of its input should stay near the size of the cache,
// and a parent row may bring thousands of children.
class MorselSize {
 public:
  explicit MorselSize(const Context& context)
      : is_fixed_(context.batch_bytes != 0),
        allocated_(std::min(kAllocated, memory_limit() / kMorselsInMemory / context.threads)),
        bytes_(is_fixed_ ? context.batch_bytes : kFirst) {}

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  void learn(std::size_t given, std::size_t allocated) {
    if (is_fixed_) return;
    const std::size_t fitting = given * allocated_ / std::max<std::size_t>(allocated, 1);
    bytes_ = std::clamp<std::size_t>(fitting, 1, std::min(given * kGrowth, kMost));
  }

 private:
  static constexpr std::size_t kFirst = 1 << 10;
  static constexpr std::size_t kMost = 1 << 19;
  static constexpr std::size_t kGrowth = 2;
  static constexpr std::size_t kAllocated = 8 << 20;
  // A thread has several morsels waiting to be written, each with room for the longest text that it could give.
  static constexpr std::size_t kMorselsInMemory = 128;

  bool is_fixed_;
  std::size_t allocated_;
  std::atomic<std::size_t> bytes_;
};

class Chain final : public Scan {
 public:
  explicit Chain(NextScan next_scan) : next_scan_(std::move(next_scan)) {}

  Morsel next(std::size_t bytes) override {
    while (true) {
      if (!scan_) scan_ = next_scan_();
      if (!scan_) return nullptr;
      if (Morsel morsel = scan_->next(bytes)) return [kept = scan_, morsel = std::move(morsel)] { return morsel(); };
      scan_ = nullptr;
    }
  }

 private:
  NextScan next_scan_;
  std::shared_ptr<Scan> scan_;
};

}  // namespace

void drain(Scan& scan, MorselRun& run, const Context& context, const TakeBatch& take,
           const std::function<bool()>& is_done) {
  MorselSize size(context);
  run.run([&]() -> MorselRun::Work {
    context.check_cancel();
    if (is_done && is_done()) return nullptr;
    const std::size_t bytes = size.bytes();
    Scan::Morsel read = scan.next(bytes);
    if (!read) return nullptr;
    // The morsel is let go at once, as it may be the last to hold a large piece.
    return [&, bytes, read = std::move(read)](std::size_t morsel) mutable {
      const std::size_t before = bytes_allocated_by_thread();
      Batch batch = std::exchange(read, nullptr)();
      take(std::move(batch), morsel);
      size.learn(bytes, bytes_allocated_by_thread() - before);
    };
  });
}

NextBatch pull(std::shared_ptr<Scan> scan, const Context& context) {
  return [scan = std::move(scan), size = std::make_shared<MorselSize>(context)]() -> std::optional<Batch> {
    const std::size_t bytes = size->bytes();
    const Scan::Morsel read = scan->next(bytes);
    if (!read) return std::nullopt;
    const std::size_t before = bytes_allocated_by_thread();
    Batch batch = read();
    size->learn(bytes, bytes_allocated_by_thread() - before);
    return batch;
  };
}

std::unique_ptr<Scan> chain(NextScan next_scan) { return std::make_unique<Chain>(std::move(next_scan)); }

}  // namespace treefold
