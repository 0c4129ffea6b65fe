#include "signals.h"

#include <pthread.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <future>

#include "treefold/diagnostic.h"

namespace treefold::cli {
namespace {

std::atomic<bool> was_interrupted = false;

void handle_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup, a hang-up stays ignored.
    const auto earlier = std::signal(number, [](int) { was_interrupted = true; });
    if (number == SIGHUP && earlier == SIG_IGN) std::signal(number, SIG_IGN);
  }
  // The write that would raise these fails instead, so that temporary files are removed.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void enlarge_stacks() {
  constexpr std::size_t kStackBytes = std::size_t{64} << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

}  // namespace

const std::atomic<bool>& interrupted() { return was_interrupted; }

int run_guarded(const std::function<int()>& work) {
  using namespace std::chrono_literals;
  handle_signals();
  enlarge_stacks();
  std::future<int> code = std::async(std::launch::async, work);
  while (code.wait_for(100ms) != std::future_status::ready) {
    // A read from a silent pipe never sees the flag.
    if (was_interrupted && code.wait_for(5s) != std::future_status::ready) {
      std::_Exit(static_cast<int>(Fault::interrupted));
    }
  }
  return code.get();
}

}  // namespace treefold::cli
