#include "storage/commit.h"

namespace treefold {

// The last goes first, since it may lie in a folder that an earlier one made.
Commit::~Commit() {
  while (!files_.empty()) files_.pop_back();
}

OutputStream& Commit::create(FileSystem& file_system, const std::string& path) {
  const std::scoped_lock lock(mutex_);
  return *files_.emplace_back(file_system.create(path));
}

void Commit::publish() {
  const std::scoped_lock lock(mutex_);
  for (const auto& file : files_) file->publish();
}

}  // namespace treefold
