// This machine's files, pipes and standard streams.
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "base/confinement.h"
#include "base/database_address.h"
#include "base/errors.h"
#include "storage/cloud/stores.h"
#include "storage/descriptor.h"
#include "storage/file_system.h"
#include "storage/local_output.h"
#include "storage/pipe_output.h"

namespace treefold {
namespace {

namespace fs = std::filesystem;

class PipeInput final : public InputStream {
 public:
  PipeInput(Descriptor pipe, const Context& context) : pipe_(std::move(pipe)), context_(&context) {}

  std::size_t read(std::span<char> out) override {
    constexpr int kPatienceMilliseconds = 100;
    while (true) {
      context_->check_cancel();
      pollfd ready{.fd = pipe_.number(), .events = POLLIN};
      if (poll(&ready, 1, kPatienceMilliseconds) <= 0) continue;
      const ssize_t got = ::read(pipe_.number(), out.data(), out.size());
      if (got >= 0) return static_cast<std::size_t>(got);
      if (errno != EINTR && errno != EAGAIN) throw system_error("read", pipe_.name());
    }
  }

 private:
  Descriptor pipe_;
  const Context* context_;
};

// These may lead to a regular file, which is then not ours to replace or to read from its start.
bool names_descriptor(const std::string& path) {
  return path == kStandardStream || path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

// Adds what `parts` match below `base`. A wildcard matches no leading dot, and `**` follows no link.
void match_below(const fs::path& base, std::span<const fs::path> parts, std::vector<std::string>& found) {
  if (parts.empty()) {
    found.push_back(base);
    return;
  }
  const fs::path& part = parts.front();
  std::error_code error;
  if (fs::exists(base / part, error)) return match_below(base / part, parts.subspan(1), found);
  if (error == std::errc::permission_denied) {
    throw resource_error("file", fmt::format("cannot look into {}: {}", base.string(), error.message()));
  }
  if (!has_wildcard(part.native())) return;
  const bool any_depth = part == "**";
  if (any_depth && parts.size() > 1) match_below(base, parts.subspan(1), found);
  const fs::path folder = base.empty() ? "." : base;
  if (!fs::is_directory(folder, error)) return;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (!glob_part_matches(part, name)) continue;
    if (!any_depth || parts.size() == 1) match_below(base / name, parts.subspan(1), found);
    if (any_depth && !entry->is_symlink(error)) match_below(base / name, parts, found);
  }
  if (error) throw resource_error("file", fmt::format("cannot list {}: {}", folder.string(), error.message()));
}

class LocalFileSystem final : public FileSystem {
 public:
  FileKind kind_of(const std::string& path) override {
    if (names_descriptor(path)) return FileKind::stream;
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) {
      if (errno == ENOENT || errno == ENOTDIR) return FileKind::missing;
      throw system_error("open", path);
    }
    if (S_ISDIR(status.st_mode)) return FileKind::folder;
    return S_ISREG(status.st_mode) ? FileKind::regular : FileKind::stream;
  }

  std::vector<std::string> glob(const std::string& pattern) override {
    const fs::path whole(pattern);
    std::vector<std::string> found;
    match_below({}, std::vector<fs::path>(whole.begin(), whole.end()), found);
    return found;
  }

  std::unique_ptr<RandomInput> open_file(const std::string& path) override {
    return random_input(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC), "read", path));
  }

  std::unique_ptr<InputStream> open_stream(const std::string& path, const Context& context) override {
    if (path != kStandardStream) {
      return std::make_unique<PipeInput>(
          Descriptor(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), "read", path), context);
    }
    // A later job may read it again if it is a file, which the caller has then wound back.
    const auto earlier_job = standard_input_job_.exchange(context.run_start);
    if (earlier_job == context.run_start || (earlier_job != JobStart() && lseek(STDIN_FILENO, 0, SEEK_CUR) < 0)) {
      throw mapping_error("read-twice", {}, "standard input can be read only once")
          .with_hint("let one source read it, and the others read files");
    }
    return std::make_unique<PipeInput>(Descriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "read", "standard input"),
                                       context);
  }

  std::unique_ptr<PendingFile> create(const std::string& path) override { return create_replacement(path); }

  std::unique_ptr<PendingFile> adopt(const std::string& staged, const std::string& path) override {
    return create_replacement(path, staged);
  }

  std::unique_ptr<PendingFile> removal_of(const std::string& path) override { return create_removal(path); }

  std::unique_ptr<PendingFile> create_if_stream(const std::string& path, const Context* context) override {
    return kind_of(path) == FileKind::stream ? create_pipe_output(path, context) : nullptr;
  }

  std::unique_ptr<PendingFile> extend(const std::string& path, const Joiner& joiner) override {
    return create_extension(path, joiner);
  }

 private:
  using JobStart = std::chrono::system_clock::time_point;
  std::atomic<JobStart> standard_input_job_;
};

}  // namespace

std::string resolved_path(const std::string& path) {
  if (has_scheme(path)) return with_usual_scheme(path);
  std::error_code unknown;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, unknown), unknown);
  return resolved.empty() ? path : resolved.string();
}

FileSystem& file_system_of(const std::string& path) {
  static LocalFileSystem local;
  check_confinement(path);
  const std::size_t scheme = path.find("://");
  if (scheme == std::string::npos) return local;
  if (FileSystem* store = object_store_of(path)) return *store;
  throw mapping_error("unknown-address", {}, fmt::format("{}:// addresses are not supported", path.substr(0, scheme)))
      .with_hint("use a file, or an address that starts with s3://, s3a://, abfs://, abfss:// or postgresql://");
}

}  // namespace treefold
