#include "formats/parquet/prefetching_input.h"

#include <algorithm>
#include <future>

namespace treefold {
namespace {

// Fewer bytes than this arrive sooner than the answer to another request.
constexpr std::uint64_t kWidestGap = 256 << 10;
constexpr std::uint64_t kLargestBlock = 8 << 20;
constexpr std::size_t kMostBlocks = 16;

std::vector<ByteRange> joined_ranges(std::vector<ByteRange> ranges) {
  std::ranges::sort(ranges, {}, &ByteRange::begin);
  std::vector<ByteRange> joined;
  for (const ByteRange range : ranges) {
    if (joined.empty() || range.begin > joined.back().end + kWidestGap) joined.push_back(range);
    joined.back().end = std::max(joined.back().end, range.end);
  }
  return joined;
}

}  // namespace

struct PrefetchingInput::Block {
  std::uint64_t begin = 0;
  std::shared_future<std::string> bytes;
};

PrefetchingInput::Hold PrefetchingInput::prefetch(std::vector<ByteRange> ranges, std::uint64_t budget) const {
  Hold hold;
  for (auto [begin, end] : joined_ranges(std::move(ranges))) {
    while (begin < std::min(end, size()) && budget > 0 && hold.size() < kMostBlocks) {
      const std::uint64_t count = std::min({end - begin, budget, kLargestBlock});
      hold.push_back(fetch({begin, begin + count}));
      begin += count;
      budget -= count;
    }
  }
  return hold;
}

std::shared_ptr<const PrefetchingInput::Block> PrefetchingInput::fetch(ByteRange range) const {
  // A read that starts just where the last one ended would make the object fetch ahead on its own.
  range.begin -= range.begin == 0 ? 0 : 1;
  const auto request = [input = input_, range] {
    std::string bytes(range.end - range.begin, '\0');
    bytes.resize(input->read_at(range.begin, bytes));
    return bytes;
  };
  const auto block = std::make_shared<const Block>(range.begin, std::async(std::launch::async, request));
  const std::scoped_lock lock(mutex_);
  std::erase_if(blocks_, [](const auto& entry) { return entry.second.expired(); });
  blocks_[range.end] = block;
  return block;
}

std::shared_ptr<const PrefetchingInput::Block> PrefetchingInput::block_at(std::uint64_t offset) const {
  std::unique_lock lock(mutex_);
  const auto found = blocks_.upper_bound(offset);
  const auto block = found == blocks_.end() ? nullptr : found->second.lock();
  lock.unlock();
  return block && block->begin <= offset ? block : nullptr;
}

std::size_t PrefetchingInput::read_at(std::uint64_t offset, std::span<char> out) const {
  std::size_t done = 0;
  while (done < out.size()) {
    const auto block = block_at(offset + done);
    if (!block || offset + done - block->begin >= block->bytes.get().size()) {
      return done + input_->read_at(offset + done, out.subspan(done));
    }
    done += block->bytes.get().copy(&out[done], out.size() - done, offset + done - block->begin);
  }
  return done;
}

}  // namespace treefold
