#include "storage/spill.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <mutex>

#include "base/errors.h"
#include "storage/free_space.h"

namespace treefold {
namespace {

// Extents start on a block of the file system, so that writing one does not read its neighbours.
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

// Freed space is written over rather than handed back to the file system, which waits for the disk to punch a hole.
class FileSpill final : public Spill {
 public:
  explicit FileSpill(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::shared_ptr<const SpilledBytes> write(std::string_view bytes) override {
    try {
      auto extent = std::make_shared<Extent>(*this, whole_blocks(bytes.size()));
      extent->transfer(0, std::span(bytes), "write", pwrite);
      return extent;
    } catch (const Error& error) {
      throw error.with_hint(
          "what does not fit in memory goes there: choose another --temp-dir, or raise --memory-limit");
    }
  }

 private:
  class Extent final : public SpilledBytes {
   public:
    Extent(FileSpill& spill, std::size_t size) : spill_(&spill) {
      const std::scoped_lock lock(spill.mutex_);
      if (!spill.file_) spill.file_ = std::make_unique<Descriptor>(temporary_file(spill.folder_));
      stretches_ = spill.space_.take(size);
    }
    Extent(const Extent&) = delete;
    Extent& operator=(const Extent&) = delete;
    ~Extent() override {
      const std::scoped_lock lock(spill_->mutex_);
      for (const FreeSpace::Stretch& stretch : stretches_) spill_->space_.give_back(stretch);
      if (spill_->space_.is_all_free()) spill_->file_.reset();
    }

    void read(std::size_t offset, std::span<char> out) const override { transfer(offset, out, "read", pread); }

    template <class Byte, class Transfer>
    void transfer(std::size_t offset, std::span<Byte> bytes, std::string_view action, Transfer call) const {
      for (const auto& [start, size] : stretches_) {
        const std::size_t skipped = std::min(offset, size);
        const std::size_t count = std::min(size - skipped, bytes.size());
        transfer_all(*spill_->file_, bytes.first(count), static_cast<off_t>(start + skipped), action, call);
        bytes = bytes.subspan(count);
        offset -= skipped;
      }
    }

   private:
    FileSpill* spill_;
    std::vector<FreeSpace::Stretch> stretches_;
  };

  std::filesystem::path folder_;
  std::mutex mutex_;
  std::unique_ptr<Descriptor> file_;
  FreeSpace space_;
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
