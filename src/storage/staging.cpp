#include "storage/staging.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <mutex>
#include <vector>

#include "base/errors.h"
#include "base/strings.h"

namespace treefold {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = ".treefold-";
constexpr std::string_view kSuffix = ".partial";

void remove_stale(const fs::path& folder) {
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, ignored); entry != fs::directory_iterator(); entry.increment(ignored)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with(kPrefix) || !name.ends_with(kSuffix)) continue;
    const int file = open(entry->path().c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0) continue;
    if (flock(file, LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry->path(), ignored);
    close(file);
  }
}

// Waits for the lock. False if `path` was removed meanwhile, so that the lock guards nothing.
bool lock_in_place(const Descriptor& file, const std::string& path) {
  while (flock(file.number(), LOCK_EX) != 0 && errno == EINTR) {
  }
  struct stat held{};
  struct stat named{};
  return fstat(file.number(), &held) == 0 && stat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

}  // namespace

std::shared_ptr<Staging> Staging::for_folder(const fs::path& folder, const std::string& file_name) {
  // Each holds a descriptor, and a path with ${part} in a folder's name may lead to a million folders.
  constexpr std::size_t kMostOpen = 64;
  struct Entry {
    dev_t device;
    ino_t folder;
    std::weak_ptr<Staging> staging;
  };
  static std::mutex mutex;
  static std::vector<Entry> entries;

  struct stat status{};
  if (stat(folder.c_str(), &status) != 0) throw system_error("write", file_name);
  const std::scoped_lock lock(mutex);
  std::erase_if(entries, [](const Entry& entry) { return entry.staging.expired(); });
  for (const Entry& entry : entries) {
    if (entry.device != status.st_dev || (entry.folder != status.st_ino && entries.size() < kMostOpen)) continue;
    if (auto staging = entry.staging.lock()) return staging;
  }
  auto staging = std::make_shared<Staging>(folder, file_name);
  entries.push_back({status.st_dev, status.st_ino, staging});
  return staging;
}

Staging::Staging(const fs::path& folder, const std::string& file_name) {
  remove_stale(folder);
  // Until it is locked, another run may take it for a stale one.
  while (true) {
    path_ = folder / fmt::format("{}{}{}", kPrefix, random_name(), kSuffix);
    if (mkdir(path_.c_str(), S_IRWXU) != 0) throw system_error("write", file_name);
    const int number = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
    if (number < 0 && errno == ENOENT) continue;
    if (lock_in_place(lock_.emplace(number, "write", file_name), path_)) return;
  }
}

Staging::~Staging() { rmdir(path_.c_str()); }

FileLock::FileLock(std::string path, const std::string& file_name, IfHeld if_held) : path_(std::move(path)) {
  constexpr int kFlags = O_CREAT | O_NOFOLLOW | O_CLOEXEC;
  while (true) {
    // NFS locks only what is open for writing, and another user's lock may be open only to reading.
    int number = open(path_.c_str(), O_RDWR | kFlags, DEFFILEMODE);
    if (number < 0 && errno == EACCES) number = open(path_.c_str(), O_RDONLY | kFlags, DEFFILEMODE);
    const Descriptor& file = lock_.emplace(number, if_held == IfHeld::wait ? "append to" : "lock", file_name);
    if (if_held == IfHeld::fail && flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw resource_error("locked", fmt::format("another run is using {}", file_name))
          .with_hint("run again when it has ended; a run that was killed holds nothing");
    }
    if (lock_in_place(file, path_)) return;
  }
}

FileLock::~FileLock() { unlink(path_.c_str()); }

}  // namespace treefold
