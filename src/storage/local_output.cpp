// A run holds a lock on each of its temporary files. One that nobody holds was left by a run that was killed, and
// the next run that writes to the folder removes it.
#include "storage/local_output.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <optional>
#include <random>
#include <ranges>

#include "base/errors.h"
#include "storage/descriptor.h"

namespace treefold {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTemporaryPrefix = ".treefold-";
constexpr std::string_view kTemporarySuffix = ".partial";

// The folders that had to be made for a file. Those that are empty go again.
class NewFolders {
 public:
  NewFolders() = default;
  NewFolders(const NewFolders&) = delete;
  NewFolders& operator=(const NewFolders&) = delete;
  ~NewFolders() {
    for (const fs::path& folder : std::views::reverse(made_)) rmdir(folder.c_str());
  }

  void make(const fs::path& folder) {
    if (folder.empty() || access(folder.c_str(), F_OK) == 0) return;
    if (folder.has_relative_path()) make(folder.parent_path());
    if (mkdir(folder.c_str(), ACCESSPERMS) == 0) {
      made_.push_back(folder);
    } else if (errno != EEXIST) {
      throw system_error("create the folder", folder.string());
    }
  }

 private:
  std::vector<fs::path> made_;
};

void remove_stale_files(const fs::path& folder) {
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, ignored); entry != fs::directory_iterator(); entry.increment(ignored)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with(kTemporaryPrefix) || !name.ends_with(kTemporarySuffix)) continue;
    const int file = open(entry->path().c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0) continue;
    if (flock(file, LOCK_EX | LOCK_NB) == 0) unlink(entry->path().c_str());
    close(file);
  }
}

// A link stays a link, and the file that it leads to is replaced.
fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code no_link;
  for (int links = 0; links < kMostLinks; ++links) {
    const fs::path next = fs::read_symlink(path, no_link);
    if (no_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

class Replacement final : public PendingFile {
 public:
  explicit Replacement(const std::string& path) : place_(follow_links(path)) {
    struct stat old{};
    const bool replaces = stat(place_.c_str(), &old) == 0;
    if (S_ISDIR(old.st_mode) || !place_.has_filename()) {
      throw resource_error("file", fmt::format("cannot write {}: it is a folder", path));
    }
    if (replaces ? access(place_.c_str(), W_OK) != 0 : errno != ENOENT) throw system_error("write", path);
    const fs::path folder = place_.has_parent_path() ? place_.parent_path() : ".";
    folders_.make(folder);
    remove_stale_files(folder);
    while (!open_temporary(folder, path, replaces ? S_IRUSR | S_IWUSR : DEFFILEMODE)) {
    }
    if (replaces) {
      // Only root may give a file away, and some file systems have no permissions.
      std::ignore = fchown(file_->number(), geteuid() == 0 ? old.st_uid : geteuid(), old.st_gid);
      fchmod(file_->number(), old.st_mode & ACCESSPERMS);
    }
  }
  ~Replacement() override {
    if (!temporary_.empty()) unlink(temporary_.c_str());
  }

  void write(std::string_view bytes) override { file_->write(bytes); }

  // A network file system reports a full disk at a close. Closing a copy keeps the lock.
  void close() override {
    if (::close(dup(file_->number())) != 0) throw system_error("write", file_->name());
  }

  void publish() override {
    if (rename(temporary_.c_str(), place_.c_str()) != 0) throw system_error("write", file_->name());
    temporary_.clear();
  }

 private:
  // False if another run took the file for a stale one before it was locked.
  bool open_temporary(const fs::path& folder, const std::string& name, mode_t mode) {
    std::random_device random;
    temporary_ = folder / fmt::format("{}{:08x}{:08x}{}", kTemporaryPrefix, random(), random(), kTemporarySuffix);
    file_.emplace(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), "write", name);
    flock(file_->number(), LOCK_EX);
    return access(temporary_.c_str(), F_OK) == 0;
  }

  NewFolders folders_;
  fs::path place_;
  fs::path temporary_;
  std::optional<Descriptor> file_;
};

class Direct final : public PendingFile {
 public:
  explicit Direct(Descriptor file) : file_(std::move(file)) {}

  void write(std::string_view bytes) override { file_->write(bytes); }
  void close() override { file_.reset(); }
  void publish() override {}

 private:
  std::optional<Descriptor> file_;
};

}  // namespace

std::unique_ptr<PendingFile> create_replacement(const std::string& path) { return std::make_unique<Replacement>(path); }

std::unique_ptr<PendingFile> create_direct(const std::string& path) {
  if (path == kStandardStream) {
    return std::make_unique<Direct>(Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "write", "standard output"));
  }
  return std::make_unique<Direct>(Descriptor(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), "write", path));
}

}  // namespace treefold
