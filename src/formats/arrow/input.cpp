#include "formats/arrow/input.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <arrow/result.h>
#include <arrow/util/future.h>

#include <algorithm>

#include "base/errors.h"
#include "base/memory.h"

namespace treefold {
namespace {

using BufferResult = arrow::Result<std::shared_ptr<arrow::Buffer>>;

class ArrowInput final : public arrow::io::RandomAccessFile {
 public:
  explicit ArrowInput(std::shared_ptr<const RandomInput> input)
      : input_(std::move(input)), size_(static_cast<std::int64_t>(input_->size())) {}

  // Arrow's own forms of these seek and read under one lock, so that threads would wait for each other.
  arrow::Result<std::int64_t> ReadAt(std::int64_t position, std::int64_t count, void* out) override {
    return ReadAt(position, count, true, out);
  }
  BufferResult ReadAt(std::int64_t position, std::int64_t count) override { return ReadAt(position, count, true); }

  arrow::Result<std::int64_t> ReadAt(std::int64_t position, std::int64_t count, bool allow_short_read,
                                     void* out) override {
    if (position < 0 || count < 0) return arrow::Status::Invalid("an offset or a length is negative");
    const auto read = static_cast<std::int64_t>(input_->read_at(
        static_cast<std::uint64_t>(position), {static_cast<char*>(out), static_cast<std::size_t>(count)}));
    if (read < count && !allow_short_read) return arrow::Status::Invalid("the file ends too early");
    return read;
  }

  BufferResult ReadAt(std::int64_t position, std::int64_t count, bool allow_short_read) override {
    // A damaged file may ask for any length.
    const std::int64_t there = std::clamp<std::int64_t>(count, 0, size_ - std::clamp<std::int64_t>(position, 0, size_));
    if (there != count && !allow_short_read) return arrow::Status::Invalid("the file ends too early");
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer, arrow::AllocateBuffer(there, reading_pool()));
    ARROW_RETURN_NOT_OK(ReadAt(position, there, false, buffer->mutable_data()));
    return buffer;
  }

  // Arrow would read on a thread of its own, where an exception ends the process.
  arrow::Future<std::shared_ptr<arrow::Buffer>> ReadAsync(const arrow::io::IOContext& /*context*/,
                                                          std::int64_t position, std::int64_t count) override {
    return ReadAt(position, count);
  }
  arrow::Future<std::shared_ptr<arrow::Buffer>> ReadAsync(const arrow::io::IOContext& /*context*/,
                                                          std::int64_t position, std::int64_t count,
                                                          bool allow_short_read) override {
    return ReadAt(position, count, allow_short_read);
  }

  arrow::Result<std::int64_t> Read(std::int64_t count, void* out) override {
    ARROW_ASSIGN_OR_RAISE(const std::int64_t read, ReadAt(position_, count, true, out));
    position_ += read;
    return read;
  }

  BufferResult Read(std::int64_t count) override {
    ARROW_ASSIGN_OR_RAISE(auto buffer, ReadAt(position_, count, true));
    position_ += buffer->size();
    return buffer;
  }

  arrow::Status Seek(std::int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }

  arrow::Result<std::int64_t> GetSize() override { return size_; }
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  std::shared_ptr<const RandomInput> input_;
  std::int64_t size_;
  std::int64_t position_ = 0;
};

// Arrow's default pool keeps some 60 MB that the rest of the process cannot use.
class ReadingPool final : public arrow::ProxyMemoryPool {
 public:
  ReadingPool() : ProxyMemoryPool(arrow::system_memory_pool()) {}

  using ProxyMemoryPool::Allocate;
  using ProxyMemoryPool::Reallocate;

  arrow::Status Allocate(std::int64_t size, std::int64_t alignment, std::uint8_t** out) override {
    if (size > 0) check_unpacked_bytes(static_cast<std::uint64_t>(size) + bytes_allocated());
    return ProxyMemoryPool::Allocate(size, alignment, out);
  }
  arrow::Status Reallocate(std::int64_t had, std::int64_t size, std::int64_t alignment, std::uint8_t** block) override {
    if (size > had) check_unpacked_bytes(static_cast<std::uint64_t>(size - had) + bytes_allocated());
    return ProxyMemoryPool::Reallocate(had, size, alignment, block);
  }
};

}  // namespace

arrow::MemoryPool* reading_pool() {
  static ReadingPool pool;
  return &pool;
}

void check_unpacked_bytes(std::uint64_t bytes) {
  if (bytes <= memory_limit()) return;
  throw resource_error("out-of-memory", fmt::format("a part of an input unpacks to more than the job's {} MB of memory",
                                                    memory_limit() >> 20))
      .with_hint("raise --memory-limit, or have the file written in smaller batches, pages or stripes");
}

std::shared_ptr<arrow::io::RandomAccessFile> arrow_input(std::shared_ptr<const RandomInput> input) {
  return std::make_shared<ArrowInput>(std::move(input));
}

}  // namespace treefold
