#include "storage/commit.h"

#include <filesystem>

#include "base/errors.h"

namespace treefold {

// Drops what its reader no longer wants.
class Commit::Stream final : public PendingFile {
 public:
  Stream(std::unique_ptr<PendingFile> pipe, Commit& commit) : pipe_(std::move(pipe)), commit_(&commit) {}

  void write(std::string_view bytes) override {
    try {
      if (pipe_) pipe_->write(bytes);
    } catch (const Error& error) {
      if (error.diagnostics().front().code != "closed-pipe" || commit_->count_closed_pipe()) throw;
      pipe_.reset();
    }
  }
  void close() override { pipe_.reset(); }
  void publish() override {}

 private:
  std::unique_ptr<PendingFile> pipe_;
  Commit* commit_;
};

// The last goes first, since it may lie in a folder that an earlier one made.
Commit::~Commit() {
  transactions_.clear();
  while (!files_.empty()) files_.pop_back();
}

OutputStream& Commit::create(FileSystem& file_system, const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (std::unique_ptr<PendingFile> pipe = file_system.create_if_stream(path, context_)) {
    return *files_.emplace_back(std::make_unique<Stream>(std::move(pipe), *this));
  }
  claim(path);
  return *files_.emplace_back(file_system.create(path));
}

OutputStream& Commit::extend(FileSystem& file_system, const std::string& path, const Joiner& joiner) {
  const std::scoped_lock lock(mutex_);
  claim(path);
  std::unique_ptr<PendingFile> file = file_system.extend(path, joiner);
  if (!file) {
    throw mapping_error("cannot-append", {}, fmt::format("cannot append to {}: it is not a local file", path))
        .with_hint("write a new file in each run, with ${date} and ${time} in its path");
  }
  return *files_.emplace_back(std::move(file));
}

bool Commit::count_closed_pipe() {
  const std::scoped_lock lock(mutex_);
  return ++closed_pipes_ >= std::max(targets_, files_.size());
}

void Commit::claim(const std::string& path) {
  if (paths_.insert(std::filesystem::path(path).lexically_normal()).second) return;
  throw mapping_error("repeated-target", {}, fmt::format("two targets are written to {}", path))
      .with_hint("give each target a file of its own");
}

Transaction& Commit::join(const std::string& database, const std::function<std::unique_ptr<Transaction>()>& begin) {
  const std::scoped_lock lock(mutex_);
  if (!transactions_.contains(database)) transactions_.emplace(database, begin());
  return *transactions_.at(database);
}

// What is likeliest to fail goes first, while the rest can still be taken back.
void Commit::publish() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [database, transaction] : transactions_) transaction->prepare();
  for (const auto& file : files_) {
    if (file->is_remote()) file->publish();
  }
  for (const auto& [database, transaction] : transactions_) transaction->commit();
  for (const auto& file : files_) {
    if (!file->is_remote()) file->publish();
  }
}

}  // namespace treefold
