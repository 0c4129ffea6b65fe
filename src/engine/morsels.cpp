#include "engine/morsels.h"
#include "physical/scans.h"

namespace treefold {
namespace {

// Chooses how much input a morsel gets. What a morsel makes of its input should stay near the size of the cache,
// and a parent row may bring thousands of children.
class MorselSize {
 public:
  explicit MorselSize(const Context& context)
      : is_fixed_(context.batch_bytes != 0),
        allowed_(memory_limit() / kMorselsInMemory / context.threads),
        bytes_(is_fixed_ ? context.batch_bytes : kFirst) {}

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  // Each column of a batch costs some time however few rows it has, so wide records come in larger batches.
  void learn(std::size_t given, std::size_t allocated, std::size_t columns) {
    if (is_fixed_) return;
    const std::size_t widening = std::clamp<std::size_t>(columns / kManyColumns, 1, kMostWidening);
    const std::size_t fitting = given * std::min(kAllocated * widening, allowed_) / std::max<std::size_t>(allocated, 1);
    bytes_ = std::clamp<std::size_t>(fitting, 1, std::min(given * kGrowth, widening > 2 ? kMostIfWide : kMost));
  }

 private:
  static constexpr std::size_t kFirst = 1 << 10;
  static constexpr std::size_t kMost = 1 << 20;
  static constexpr std::size_t kMostIfWide = 2 << 20;
  static constexpr std::size_t kGrowth = 2;
  static constexpr std::size_t kAllocated = 8 << 20;
  static constexpr std::size_t kManyColumns = 48;
  static constexpr std::size_t kMostWidening = 4;
  // A thread has several morsels waiting to be written, each with room for the longest text that it could give.
  static constexpr std::size_t kMorselsInMemory = 128;

  bool is_fixed_;
  std::size_t allowed_;
  std::atomic<std::size_t> bytes_;
};

std::size_t count_columns(const Column& column) {
  std::size_t count = column.is_read() ? 1 : 0;
  for (const Column& child : column.children) count += count_columns(child);
  return count;
}

// `keeper` lives until the last chunk has been made.
Chunk keeping(Chunk chunk, std::shared_ptr<const void> keeper) {
  if (chunk.rest)
    chunk.rest = [keeper = std::move(keeper), rest = std::move(chunk.rest)] { return keeping(rest(), keeper); };
  return chunk;
}

// `first`, and then `rest`.
Chunk followed_by(Chunk first, std::function<Chunk()> rest) {
  if (!first.rest) return {std::move(first.batch), std::move(rest)};
  first.rest = [more = std::move(first.rest), rest = std::move(rest)] { return followed_by(more(), rest); };
  return first;
}

Chunk transform_chunks(Chunk input, const std::shared_ptr<Transform>& transform) {
  Chunk output = keeping(transform->apply(input.batch, Turn()), transform);
  if (!input.rest) return output;
  return followed_by(std::move(output),
                     [rest = std::move(input.rest), transform] { return transform_chunks(rest(), transform); });
}

}  // namespace

Morsels morsels_of(std::shared_ptr<Scan> scan) {
  return [scan = std::move(scan)](std::size_t bytes) -> Morsel {
    Scan::Morsel read = scan->next(bytes);
    if (!read) return nullptr;
    return [scan, read = std::move(read)] { return Chunk{read()}; };
  };
}

Morsels morsels_of(NextBatch next) {
  return chain([next = std::move(next)]() -> Morsels {
    std::optional<Batch> batch = next();
    return batch ? morsels_of(std::make_shared<SliceScan>(std::move(*batch))) : nullptr;
  });
}

Morsels chain(std::function<Morsels()> next) {
  return [next = std::move(next), current = Morsels()](std::size_t bytes) mutable -> Morsel {
    while (true) {
      if (!current) current = next();
      if (!current) return nullptr;
      if (Morsel morsel = current(bytes)) return morsel;
      current = nullptr;
    }
  };
}

Morsels transformed(Morsels input, std::shared_ptr<Transform> transform) {
  return [input = std::move(input), transform = std::move(transform)](std::size_t bytes) mutable -> Morsel {
    if (!input) return nullptr;
    if (Morsel read = input(bytes))
      return [transform, read = std::move(read)] { return transform_chunks(read(), transform); };
    input = nullptr;
    std::optional<Chunk> held = transform->flush();
    if (!held) return nullptr;
    return [held = std::move(*held)] { return held; };
  };
}

void each_chunk(Chunk chunk, const std::function<void(Batch, bool)>& take) {
  for (; chunk.rest; chunk = chunk.rest()) take(std::move(chunk.batch), false);
  take(std::move(chunk.batch), true);
}

void drain(const Morsels& morsels, MorselRun& run, const Context& context, const TakeBatch& take,
           const std::function<bool()>& is_done) {
  MorselSize size(context);
  run.run([&]() -> MorselRun::Work {
    context.check_cancel();
    if (is_done && is_done()) return nullptr;
    const std::size_t bytes = size.bytes();
    Morsel read = morsels(bytes);
    if (!read) return nullptr;
    // The morsel is let go at once, as it may be the last to hold a large piece.
    return [&, bytes, read = std::move(read)](std::size_t morsel) mutable {
      const std::size_t before = bytes_allocated_by_thread();
      Chunk chunk = std::exchange(read, nullptr)();
      const std::size_t columns = count_columns(chunk.batch.records);
      each_chunk(std::move(chunk), [&](Batch batch, bool is_last) { take(std::move(batch), {morsel, is_last}); });
      size.learn(bytes, bytes_allocated_by_thread() - before, columns);
    };
  });
}

NextBatch pull(Morsels morsels, const Context& context) {
  return [morsels = std::move(morsels), size = std::make_shared<MorselSize>(context),
          rest = Morsel()]() mutable -> std::optional<Batch> {
    const std::size_t bytes = size->bytes();
    const Morsel read = rest ? std::exchange(rest, nullptr) : morsels(bytes);
    if (!read) return std::nullopt;
    const std::size_t before = bytes_allocated_by_thread();
    Chunk chunk = read();
    size->learn(bytes, bytes_allocated_by_thread() - before, count_columns(chunk.batch.records));
    rest = std::move(chunk.rest);
    return std::move(chunk.batch);
  };
}

}  // namespace treefold
