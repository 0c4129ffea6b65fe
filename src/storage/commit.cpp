#include "storage/commit.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/errors.h"
#include "base/strings.h"

namespace treefold {
namespace {

bool try_to_take_back(PendingFile& file) {
  try {
    return file.take_back();
  } catch (const Error&) {
    return false;
  }
}

Error with_changed_targets(const Error& error, std::span<const std::string> changed) {
  constexpr std::size_t kMostListed = 10;
  std::vector<Diagnostic> diagnostics = error.diagnostics();
  diagnostics.push_back({.code = "partly-written",
                         .message = fmt::format("{} had been written, and could not be taken back: {}",
                                                counted(changed.size(), "target"), list_first(changed, kMostListed)),
                         .hint = "the other targets are as they were; another run would append its records again"});
  return {error.fault(), std::move(diagnostics)};
}

}  // namespace

// Drops what its reader no longer wants.
class Commit::Stream final : public PendingFile {
 public:
  Stream(std::unique_ptr<PendingFile> pipe, std::string path, Commit& commit)
      : pipe_(std::move(pipe)), path_(std::move(path)), commit_(&commit) {}

  void write(std::string_view bytes) override {
    try {
      if (pipe_) pipe_->write(bytes);
    } catch (const Error& error) {
      if (error.diagnostics().front().code != "closed-pipe" || commit_->note_closed_pipe(path_)) throw;
      pipe_.reset();
    }
  }
  void close() override { pipe_.reset(); }
  void publish() override {}
  bool take_back() override { return true; }  // publishing changed nothing

 private:
  std::unique_ptr<PendingFile> pipe_;
  std::string path_;
  Commit* commit_;
};

Commit::~Commit() {
  transactions_.clear();
  shared_files_.clear();
  drop_files();
}

// The last goes first, since it may lie in a folder that an earlier one made.
void Commit::drop_files() {
  while (!files_.empty()) files_.pop_back();
}

OutputStream& Commit::create(FileSystem& file_system, const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (std::unique_ptr<PendingFile> pipe = file_system.create_if_stream(path, context_)) {
    return *files_.emplace_back(path, std::make_unique<Stream>(std::move(pipe), path, *this)).file;
  }
  claim(path);
  if (staged_ != nullptr) staged_->push_back({fmt::format("{}/{}", staging_folder_, staged_->size()), path});
  PendingFile& file =
      *files_.emplace_back(path, file_system.create(staged_ != nullptr ? staged_->back().staged : path)).file;
  if (context_ != nullptr) file.watch(context_->cancel);
  return file;
}

OutputStream& Commit::extend(FileSystem& file_system, const std::string& path, const Joiner& joiner) {
  const std::scoped_lock lock(mutex_);
  claim(path);
  std::unique_ptr<PendingFile> file = file_system.extend(path, joiner);
  if (!file) {
    throw mapping_error("cannot-append", {}, fmt::format("cannot append to {}: it is not a local file", path))
        .with_hint("write a new file in each run, with ${date} and ${time} in its path");
  }
  return *files_.emplace_back(path, std::move(file)).file;
}

SharedFile& Commit::shared_file(const std::string& path,
                                const std::function<std::unique_ptr<SharedFile>(OutputStream&)>& make) {
  const std::scoped_lock lock(shared_mutex_);
  const std::string place = resolved_path(path);
  if (!shared_files_.contains(place)) shared_files_.emplace(place, make(create(file_system_of(path), path)));
  return *shared_files_.at(place);
}

void Commit::remove(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (paths_.contains(resolved_path(path))) return;
  if (staged_ != nullptr) return staged_->push_back({.path = path});
  files_.emplace_back(path, file_system_of(path).removal_of(path));
}

void Commit::adopt(const StagedFile& file) {
  if (file.staged.empty()) return remove(file.path);
  const std::scoped_lock lock(mutex_);
  claim(file.path);
  files_.emplace_back(file.path, file_system_of(file.path).adopt(file.staged, file.path));
}

bool Commit::note_closed_pipe(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  closed_pipes_.push_back(path);
  if (context_ != nullptr) {
    context_->warn(warning("closed-pipe", {},
                           fmt::format("the reader of {} closed it early, so the rest of its records were dropped",
                                       path == kStandardStream ? "standard output" : path)));
  }
  return closed_pipes_.size() >= std::max(targets_, files_.size());
}

bool Commit::is_closed_pipe(const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count(closed_pipes_, path) != 0;
}

void Commit::claim(const std::string& path) {
  if (!paths_.insert(resolved_path(path)).second) refuse_second_target(path);
}

void Commit::refuse_second_target(const std::string& path) {
  throw mapping_error("repeated-target", {}, fmt::format("two targets are written to {}", path))
      .with_hint("give each target a file of its own, and keep the names of `partition_by` apart by a /");
}

Transaction& Commit::join(const std::string& database, const std::string& name,
                          const std::function<std::unique_ptr<Transaction>()>& begin) {
  const std::scoped_lock lock(mutex_);
  if (!transactions_.contains(database)) transactions_.emplace(database, begin());
  database_names_.emplace(database, name);
  return *transactions_.at(database);
}

void Commit::check() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [database, transaction] : transactions_) transaction->check();
}

void Commit::prepare() {
  if (std::exchange(is_prepared_, true)) return;
  for (const auto& [place, file] : shared_files_) file->finish();
  for (const auto& [database, transaction] : transactions_) transaction->prepare();
}

// What is likeliest to fail goes first, while the rest can still be taken back.
void Commit::publish() {
  prepare();
  const std::scoped_lock lock(mutex_);
  std::vector<const Entry*> published;
  std::vector<std::string> changed;
  const auto publish_files = [&](bool remote) {
    for (const Entry& entry : files_) {
      if (entry.file->is_remote() != remote) continue;
      entry.file->publish();
      published.push_back(&entry);
    }
  };
  const auto take_back = [&] {
    for (const Entry* entry : std::views::reverse(published)) {
      if (!try_to_take_back(*entry->file)) changed.push_back(entry->path);
    }
  };
  try {
    publish_files(true);
    for (const auto& [database, transaction] : transactions_) {
      transaction->commit();
      changed.push_back(database_names_.at(database));
    }
    publish_files(false);
  } catch (const Error& error) {
    take_back();
    throw changed.empty() ? error : with_changed_targets(error, changed);
  } catch (...) {
    take_back();
    throw;
  }
  drop_files();
}

}  // namespace treefold
