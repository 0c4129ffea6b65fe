// The files of one run, which appear together or not at all.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

#include "storage/file_system.h"

namespace treefold {

// A run's changes to one database. Unless it is committed, its destructor takes them back.
class Transaction : public Interface {
 public:
  // Does all that the database could still refuse.
  virtual void prepare() = 0;
  virtual void commit() = 0;
};

class Commit {
 public:
  Commit() = default;
  // For a run. A pipe that its reader has closed ends it only if nothing else is left to write.
  Commit(const Context& context, std::size_t targets) : context_(&context), targets_(targets) {}
  Commit(const Commit&) = delete;
  Commit& operator=(const Commit&) = delete;
  // Removes all that was not published.
  ~Commit();

  // From any thread. The stream lives as long as the commit, and must be closed before `publish`.
  OutputStream& create(FileSystem& file_system, const std::string& path);
  // As `create`, for what is added to a file. What `joiner` uses must live until `publish`.
  OutputStream& extend(FileSystem& file_system, const std::string& path, const Joiner& joiner);
  // The one transaction of `database`, which `begin` starts for the first who asks.
  Transaction& join(const std::string& database, const std::function<std::unique_ptr<Transaction>()>& begin);
  void publish();

 private:
  class Stream;

  void claim(const std::string& path);
  // Says whether it was the last output.
  bool count_closed_pipe();

  const Context* context_ = nullptr;
  std::size_t targets_ = 0;
  std::size_t closed_pipes_ = 0;
  std::mutex mutex_;
  std::unordered_set<std::string> paths_;
  std::vector<std::unique_ptr<PendingFile>> files_;
  std::map<std::string, std::unique_ptr<Transaction>> transactions_;
};

}  // namespace treefold
