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
  // Before any row is written: refuses what can be foreseen to fail.
  virtual void check() {}
  // Does all that the database could still refuse.
  virtual void prepare() = 0;
  virtual void commit() = 0;
};

// A file that several targets write a part of each.
class SharedFile : public Interface {
 public:
  // When they all have finished: writes what is left, and closes the file.
  virtual void finish() = 0;
};

// A file that waits in `staged` for another process to move it to `path`. Without `staged`, that one is to go.
struct StagedFile {
  std::string staged;
  std::string path;
};

class Commit {
 public:
  Commit() = default;
  // For a run. A pipe that its reader has closed ends it only if nothing else is left to write.
  Commit(Context& context, std::size_t targets) : context_(&context), targets_(targets) {}
  Commit(const Commit&) = delete;
  Commit& operator=(const Commit&) = delete;
  // Removes all that was not published.
  ~Commit();

  // From any thread. The stream lives until `publish`, and must be closed before it.
  OutputStream& create(FileSystem& file_system, const std::string& path);
  // As `create`, for what is added to a file. What `joiner` uses must live until `publish`.
  OutputStream& extend(FileSystem& file_system, const std::string& path, const Joiner& joiner);
  // The one that `make` gives for the first who asks. Throws if that is no `Shared`.
  template <class Shared, class... Arguments>
  Shared& share(const std::string& path, Arguments&... arguments) {
    const auto make = [&](OutputStream& output) { return std::make_unique<Shared>(output, path, arguments...); };
    auto* shared = dynamic_cast<Shared*>(&shared_file(path, make));
    if (shared == nullptr) refuse_second_target(path);
    return *shared;
  }
  void remove(const std::string& path);
  // Takes over what another process has staged.
  void adopt(const StagedFile& file);
  // From now on `create` and `remove` change only this folder, and add to `staged` what they were asked for.
  void stage_in(std::string folder, std::vector<StagedFile>& staged) {
    staging_folder_ = std::move(folder);
    staged_ = &staged;
  }
  // The one transaction of `database`, which `begin` starts for the first who asks. Messages call it `name`.
  Transaction& join(const std::string& database, const std::string& name,
                    const std::function<std::unique_ptr<Transaction>()>& begin);
  // When all targets are open, and when all is written. See Transaction.
  void check();
  void prepare();
  // If one fails, the earlier ones are taken back. The error names those for which that is not possible.
  void publish();

  // Whether the reader of the pipe at `path` has gone, so that what is written to it is dropped.
  [[nodiscard]] bool is_closed_pipe(const std::string& path) const;

 private:
  class Stream;
  struct Entry {
    std::string path;
    std::unique_ptr<PendingFile> file;
  };

  SharedFile& shared_file(const std::string& path,
                          const std::function<std::unique_ptr<SharedFile>(OutputStream&)>& make);
  [[noreturn]] static void refuse_second_target(const std::string& path);
  void drop_files();
  void claim(const std::string& path);
  // Says whether it was the last output.
  bool note_closed_pipe(const std::string& path);

  Context* context_ = nullptr;
  std::size_t targets_ = 0;
  bool is_prepared_ = false;
  std::vector<std::string> closed_pipes_;
  std::string staging_folder_;
  std::vector<StagedFile>* staged_ = nullptr;
  std::mutex shared_mutex_;
  std::map<std::string, std::unique_ptr<SharedFile>> shared_files_;
  mutable std::mutex mutex_;
  std::unordered_set<std::string> paths_;  // resolved, since a link may lead to the file of another target
  std::vector<Entry> files_;
  std::map<std::string, std::unique_ptr<Transaction>> transactions_;
  std::map<std::string, std::string> database_names_;
};

}  // namespace treefold
