#include "storage/commit.h"

#include <filesystem>

#include "base/errors.h"

namespace treefold {

// The last goes first, since it may lie in a folder that an earlier one made.
Commit::~Commit() {
  while (!files_.empty()) files_.pop_back();
}

OutputStream& Commit::create(FileSystem& file_system, const std::string& path) {
  const std::scoped_lock lock(mutex_);
  claim(file_system, path);
  return *files_.emplace_back(file_system.create(path));
}

OutputStream& Commit::extend(FileSystem& file_system, const std::string& path, const Joiner& joiner) {
  const std::scoped_lock lock(mutex_);
  claim(file_system, path);
  std::unique_ptr<PendingFile> file = file_system.extend(path, joiner);
  if (!file) {
    throw mapping_error("cannot-append", {}, fmt::format("cannot append to {}: it is not a local file", path))
        .with_hint("write a new file in each run, with ${date} and ${time} in its path");
  }
  return *files_.emplace_back(std::move(file));
}

void Commit::claim(FileSystem& file_system, const std::string& path) {
  const bool is_new = paths_.insert(std::filesystem::path(path).lexically_normal()).second;
  if (is_new || file_system.kind_of(path) == FileKind::stream) return;
  throw mapping_error("repeated-target", {}, fmt::format("two targets are written to {}", path))
      .with_hint("give each target a file of its own");
}

void Commit::publish() {
  const std::scoped_lock lock(mutex_);
  for (const auto& file : files_) file->publish();
}

}  // namespace treefold
