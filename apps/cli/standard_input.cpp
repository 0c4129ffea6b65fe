#include "standard_input.h"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <cstring>

namespace treefold::cli {
namespace {

template <class Result>
Result checked(Result result) {
  if (result >= 0) return result;
  throw Error(Fault::resource,
              {{.code = "system",
                .message = fmt::format("cannot copy standard input to a temporary file: {}", std::strerror(errno)),
                .hint = "name another folder with --temp-dir"}});
}

void wait_for_input(const Settings& settings) {
  constexpr int kPatienceMilliseconds = 100;
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  do {
    if (settings.cancel != nullptr && *settings.cancel) {
      throw Error(Fault::interrupted, {{.code = "interrupted", .message = "interrupted; no file was changed"}});
    }
  } while (poll(&input, 1, kPatienceMilliseconds) <= 0);
}

void replace_with_copy(const Settings& settings) {
  const auto folder = settings.temp_dir.empty() ? std::filesystem::temp_directory_path() : settings.temp_dir;
  std::string path = (folder / "treefold-XXXXXX").string();
  const int copy = checked(mkstemp(path.data()));
  unlink(path.c_str());
  std::vector<char> buffer(std::size_t{1} << 16U);
  while (true) {
    wait_for_input(settings);
    const ssize_t size = checked(read(STDIN_FILENO, buffer.data(), buffer.size()));
    if (size == 0) break;
    for (ssize_t done = 0; done < size;) done += checked(write(copy, buffer.data() + done, size - done));
  }
  checked(lseek(copy, 0, SEEK_SET));
  checked(dup2(copy, STDIN_FILENO));
  close(copy);
}

}  // namespace

RereadableInput::RereadableInput(const Settings& settings) : start_(lseek(STDIN_FILENO, 0, SEEK_CUR)) {
  if (start_ >= 0) return;
  replace_with_copy(settings);
  start_ = 0;
}

RereadableInput::~RereadableInput() { lseek(STDIN_FILENO, start_, SEEK_SET); }

}  // namespace treefold::cli
