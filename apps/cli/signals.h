// Ctrl-C, closed pipes and the stack.
#pragma once

#include <atomic>
#include <functional>

namespace treefold::cli {

// Set by SIGINT, SIGTERM and SIGHUP.
const std::atomic<bool>& interrupted();

// Runs `work`, which must not throw, and gives its exit code. It and all threads that it starts have a stack that
// holds the deepest nesting. Once interrupted, work that does not wind up by itself is abandoned.
int run_guarded(const std::function<int()>& work);

}  // namespace treefold::cli
