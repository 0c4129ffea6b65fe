#include "storage/spill.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>

#include "base/errors.h"

namespace treefold {
namespace {

// Extents start on a block of the file system, so that all of one can be given back.
constexpr std::size_t kBlockBytes = 4096;

std::size_t whole_blocks(std::size_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

// `transfer` is pread or pwrite.
template <class Byte, class Transfer>
void transfer_all(const Descriptor& file, std::span<Byte> bytes, off_t at, std::string_view action, Transfer transfer) {
  while (!bytes.empty()) {
    errno = EIO;
    const ssize_t done = transfer(file.number(), bytes.data(), bytes.size(), at);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) throw system_error(action, file.name());
    bytes = bytes.subspan(static_cast<std::size_t>(done));
    at += done;
  }
}

class FileSpan final : public SpilledBytes {
 public:
  FileSpan(const Descriptor& file, off_t start, std::size_t size) : file_(&file), start_(start), size_(size) {}
  FileSpan(const FileSpan&) = delete;
  FileSpan& operator=(const FileSpan&) = delete;
  // A file system without holes keeps the space until the run ends.
  ~FileSpan() override {
    fallocate(file_->number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, start_, static_cast<off_t>(size_));
  }

  void read(std::size_t offset, std::span<char> out) const override {
    transfer_all(*file_, out, start_ + static_cast<off_t>(offset), "read", pread);
  }

 private:
  const Descriptor* file_;
  off_t start_;
  std::size_t size_;
};

class FileSpill final : public Spill {
 public:
  explicit FileSpill(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::shared_ptr<const SpilledBytes> write(std::string_view bytes) override {
    try {
      std::unique_lock lock(mutex_);
      if (!file_) file_ = std::make_unique<Descriptor>(temporary_file(folder_));
      const off_t start = std::exchange(end_, end_ + static_cast<off_t>(whole_blocks(bytes.size())));
      lock.unlock();
      transfer_all(*file_, std::span(bytes), start, "write", pwrite);
      return std::make_shared<FileSpan>(*file_, start, whole_blocks(bytes.size()));
    } catch (const Error& error) {
      throw error.with_hint(
          "what does not fit in memory goes there: choose another --temp-dir, or raise --memory-limit");
    }
  }

 private:
  std::filesystem::path folder_;
  std::mutex mutex_;
  std::unique_ptr<Descriptor> file_;
  off_t end_ = 0;
};

}  // namespace

Descriptor temporary_file(const std::filesystem::path& folder) {
  std::error_code unusable;
  const std::filesystem::path place = folder.empty() ? std::filesystem::temp_directory_path(unusable) : folder;
  std::string path = place / "treefold-XXXXXX";
  const std::string name = "a temporary file in " + place.string();
  Descriptor file(mkostemp(path.data(), O_CLOEXEC), "create", name);
  unlink(path.c_str());
  return file;
}

std::shared_ptr<Spill> spill_in(std::filesystem::path folder) { return std::make_shared<FileSpill>(std::move(folder)); }

}  // namespace treefold
