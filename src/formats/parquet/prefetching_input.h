// A file on an object store, where each read is a request. Parts that will be needed are fetched ahead, in few
// requests that run at once.
#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "storage/file_system.h"

namespace treefold {

struct ByteRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

class PrefetchingInput final : public RandomInput {
 public:
  struct Block;
  // Keeps what was fetched. When it goes, it waits for its requests.
  using Hold = std::vector<std::shared_ptr<const Block>>;

  explicit PrefetchingInput(std::shared_ptr<const RandomInput> input) : input_(std::move(input)) {}

  // Starts to fetch the first of the ranges, up to `budget` bytes. A failure is thrown by the read that meets it.
  [[nodiscard]] Hold prefetch(std::vector<ByteRange> ranges, std::uint64_t budget) const;

  [[nodiscard]] std::uint64_t size() const override { return input_->size(); }
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> out) const override;

 private:
  [[nodiscard]] std::shared_ptr<const Block> fetch(ByteRange range) const;
  [[nodiscard]] std::shared_ptr<const Block> block_at(std::uint64_t offset) const;

  std::shared_ptr<const RandomInput> input_;
  mutable std::mutex mutex_;
  mutable std::map<std::uint64_t, std::weak_ptr<const Block>> blocks_;  // by their end
};

}  // namespace treefold
