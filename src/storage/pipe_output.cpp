#include "storage/pipe_output.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <optional>

#include "base/errors.h"
#include "storage/descriptor.h"

namespace treefold {
namespace {

constexpr int kPatienceMilliseconds = 50;
constexpr int kFlags = O_WRONLY | O_APPEND | O_NONBLOCK | O_CLOEXEC;

mode_t mode_of(int number) {
  struct stat status{};
  return fstat(number, &status) == 0 ? status.st_mode : 0;
}

// O_NONBLOCK on the inherited descriptor would reach every program that shares it, so a pipe is opened anew.
Descriptor open_standard_output() {
  const int own = S_ISFIFO(mode_of(STDOUT_FILENO)) ? open("/proc/self/fd/1", kFlags) : -1;
  return {own >= 0 ? own : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "write", "standard output"};
}

class PipeOutput final : public PendingFile {
 public:
  PipeOutput(const std::string& path, const Context* context)
      : context_(context), file_(path == kStandardStream ? open_standard_output() : open_when_read(path)) {
    const int number = file_->number();
    const bool has_reader = S_ISFIFO(mode_of(number)) || S_ISSOCK(mode_of(number)) || isatty(number) == 1;
    if (has_reader && (fcntl(number, F_GETFL) & O_NONBLOCK) == 0) most_at_once_ = PIPE_BUF;
  }

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      check_cancel();
      pollfd ready{.fd = file_->number(), .events = POLLOUT};
      if (poll(&ready, 1, kPatienceMilliseconds) <= 0) continue;
      const ssize_t written = ::write(file_->number(), bytes.data(), std::min(bytes.size(), most_at_once_));
      if (written < 0 && errno != EINTR && errno != EAGAIN) throw system_error("write", file_->name());
      if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
  }
  void close() override { file_.reset(); }
  void publish() override {}

 private:
  void check_cancel() const {
    if (context_ != nullptr) context_->check_cancel();
  }

  [[nodiscard]] Descriptor open_when_read(const std::string& path) const {
    struct stat status{};
    const bool is_pipe = stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode);
    while (true) {
      const int number = open(path.c_str(), kFlags);
      if (number >= 0 || errno != ENXIO || !is_pipe) return {number, "write", path};
      check_cancel();
      poll(nullptr, 0, kPatienceMilliseconds);
    }
  }

  const Context* context_;
  std::optional<Descriptor> file_;
  std::size_t most_at_once_ = SSIZE_MAX;  // where a write may block, no more than `poll` promises room for
};

}  // namespace

std::unique_ptr<PendingFile> create_pipe_output(const std::string& path, const Context* context) {
  return std::make_unique<PipeOutput>(path, context);
}

}  // namespace treefold
