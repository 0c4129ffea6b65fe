// The files of one run, which appear together or not at all.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

#include "storage/file_system.h"

namespace treefold {

class Commit {
 public:
  Commit() = default;
  Commit(const Commit&) = delete;
  Commit& operator=(const Commit&) = delete;
  // Removes all that was not published.
  ~Commit();

  // From any thread. The stream lives as long as the commit, and must be closed before `publish`.
  OutputStream& create(FileSystem& file_system, const std::string& path);
  // As `create`, for what is added to a file. What `joiner` uses must live until `publish`.
  OutputStream& extend(FileSystem& file_system, const std::string& path, const Joiner& joiner);
  void publish();

 private:
  void claim(FileSystem& file_system, const std::string& path);

  std::mutex mutex_;
  std::unordered_set<std::string> paths_;
  std::vector<std::unique_ptr<PendingFile>> files_;
};

}  // namespace treefold
