#include "cases/process.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <thread>

#include <algorithm>
#include "signals.h"

namespace treefold::cli {
namespace {

constexpr int kCannotRun = 127;
constexpr int kKilledBySignal = 128;

std::vector<std::string> environment_with(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!variables.contains(std::string(text.substr(0, text.find('='))))) entries.emplace_back(text);
  }
  for (const auto& [name, value] : variables) entries.emplace_back(name).append("=").append(value);
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

bool redirect(int descriptor, const char* path, int flags) {
  return dup2(open(path, flags | O_CLOEXEC, S_IRUSR | S_IWUSR), descriptor) == descriptor;
}

// In a process group of its own.
pid_t start(const Process& process) {
  std::vector<std::string> words = process.words;
  std::vector<std::string> environment = environment_with(process.variables);
  const std::vector<char*> word_pointers = pointers_to(words);
  const std::vector<char*> environment_pointers = pointers_to(environment);
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start " + words.front());
  setpgid(child, child);  // in both processes, since either may be first
  if (child > 0) return child;

  // Other threads may have held locks, so nothing may allocate from here on.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
  if (redirect(STDIN_FILENO, "/dev/null", O_RDONLY) && redirect(STDOUT_FILENO, "/dev/null", O_WRONLY) &&
      redirect(STDERR_FILENO, process.error_file.c_str(), O_WRONLY | O_CREAT) && chdir(process.folder.c_str()) == 0) {
    execvpe(word_pointers.front(), word_pointers.data(), environment_pointers.data());
  }
  _exit(kCannotRun);
}

// Leaves the child to be reaped, so that its id cannot pass to another process yet.
bool has_ended(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

}  // namespace

std::optional<int> run_process(const Process& process) {
  using namespace std::chrono_literals;
  const pid_t child = start(process);
  const auto deadline = std::chrono::steady_clock::now() + process.timeout;
  while (!has_ended(child) && !interrupted() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(2ms);
  }
  const bool ended = has_ended(child);
  kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  if (!ended) return std::nullopt;
  return WIFSIGNALED(status) ? kKilledBySignal + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace treefold::cli
