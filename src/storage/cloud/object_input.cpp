// Each read of an object is a request. So reads that follow one another are served from windows that are fetched
// ahead, and that grow for as long as the reading goes on in order.
#include <arrow/buffer.h>
#include <arrow/filesystem/filesystem.h>
#include <arrow/util/future.h>
#include <arrow/util/key_value_metadata.h>

#include <deque>

#include "base/errors.h"
#include "storage/cloud/object_store.h"

namespace treefold {
namespace {

class ObjectInput final : public RandomInput {
 public:
  ObjectInput(const Bucket& bucket, std::string address)
      : bucket_(bucket),
        address_(std::move(address)),
        file_(open()),
        size_(take(file_->GetSize())),
        version_(version_of(*file_)) {}
  ~ObjectInput() override { drop_windows(); }

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  [[nodiscard]] std::string version() const override { return version_; }

  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> out) const override {
    if (offset >= size_ || out.empty()) return 0;
    out = out.first(std::min<std::uint64_t>(out.size(), size_ - offset));
    std::unique_lock lock(mutex_);
    const bool follows = std::exchange(next_offset_, offset + out.size()) == offset;
    const bool is_fetched = !windows_.empty() && windows_.front().begin <= offset && offset < windows_.back().end;
    if (!follows && !is_fetched) {
      lock.unlock();
      const auto wanted = static_cast<std::int64_t>(out.size());
      if (take(file_->ReadAt(static_cast<std::int64_t>(offset), wanted, out.data())) != wanted) throw changed();
      return out.size();
    }
    if (!is_fetched) start_windows(offset);
    for (std::size_t done = 0; done < out.size();) done += copy_from_window(offset + done, out.subspan(done));
    return out.size();
  }

 private:
  static constexpr std::uint64_t kFirstWindow = 1 << 20;
  static constexpr std::uint64_t kLargestWindow = 8 << 20;
  static constexpr std::size_t kMostWindows = 4;

  struct Window {
    std::uint64_t begin;
    std::uint64_t end;
    arrow::Future<std::shared_ptr<arrow::Buffer>> bytes;
  };

  template <class T>
  [[nodiscard]] T take(const arrow::Result<T>& result) const {
    if (!result.ok()) throw bucket_.failure("read", address_, result.status().message());
    return *result;
  }

  [[nodiscard]] std::shared_ptr<arrow::io::RandomAccessFile> open() const {
    return take(bucket_.files->OpenInputFile(bucket_.path_of(address_)));
  }

  [[nodiscard]] std::string version_of(arrow::io::RandomAccessFile& file) const {
    const auto metadata = take(file.ReadMetadata());
    return metadata ? metadata->Get("ETag").ValueOr("") : "";
  }

  [[nodiscard]] Error changed() const {
    return resource_error("input-changed", fmt::format("{} changed while it was read", address_));
  }

  void drop_windows() const {
    for (const Window& window : windows_) window.bytes.Wait();
    windows_.clear();
  }

  void start_windows(std::uint64_t offset) const {
    drop_windows();
    run_start_ = offset;
    fetch(offset);
  }

  void fetch(std::uint64_t begin) const {
    const std::uint64_t bytes = std::min(std::clamp(begin - run_start_, kFirstWindow, kLargestWindow), size_ - begin);
    windows_.push_back(
        {begin, begin + bytes, file_->ReadAsync(static_cast<std::int64_t>(begin), static_cast<std::int64_t>(bytes))});
  }

  [[nodiscard]] std::size_t copy_from_window(std::uint64_t offset, std::span<char> out) const {
    while (offset >= windows_.front().end) {
      while (windows_.size() <= kMostWindows && windows_.back().end < size_) fetch(windows_.back().end);
      windows_.front().bytes.Wait();
      windows_.pop_front();
    }
    const Window& window = windows_.front();
    const std::shared_ptr<arrow::Buffer> bytes = take(window.bytes.result());
    if (static_cast<std::uint64_t>(bytes->size()) != window.end - window.begin) throw changed();
    const std::size_t count = std::min<std::uint64_t>(out.size(), window.end - offset);
    std::memcpy(out.data(), bytes->data() + (offset - window.begin), count);
    // An object that was replaced between two requests would pass for one file.
    if (offset + count == size_ && window.begin != 0 && version_of(*open()) != version_) throw changed();
    return count;
  }

  const Bucket& bucket_;
  std::string address_;
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  std::uint64_t size_;
  std::string version_;

  mutable std::mutex mutex_;
  mutable std::uint64_t next_offset_ = 0;
  mutable std::uint64_t run_start_ = 0;
  mutable std::deque<Window> windows_;
};

}  // namespace

std::unique_ptr<RandomInput> open_object(const Bucket& bucket, const std::string& address) {
  return std::make_unique<ObjectInput>(bucket, address);
}

}  // namespace treefold
