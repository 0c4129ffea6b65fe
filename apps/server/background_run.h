// The designer's run, which goes on while the page asks how far it is.
#pragma once

#include <future>
#include <mutex>

#include "treefold/job.h"

namespace treefold::server {

// All members may be used from any thread.
class BackgroundRun {
 public:
  BackgroundRun() = default;
  BackgroundRun(const BackgroundRun&) = delete;
  BackgroundRun& operator=(const BackgroundRun&) = delete;
  ~BackgroundRun() { cancel(); }

  // Throws while the last one is under way.
  void start(Mapping mapping, Settings settings);
  void cancel() { cancel_ = true; }
  // As JSON: whether one is under way, its progress, and at the end its report.
  [[nodiscard]] std::string status();

 private:
  [[nodiscard]] bool is_running() const;

  std::mutex mutex_;
  std::atomic<bool> cancel_ = false;
  std::atomic<std::uint64_t> bytes_read_ = 0;
  std::atomic<std::uint64_t> bytes_total_ = 0;
  std::shared_future<std::string> report_;  // last, so that it is waited for first
};

}  // namespace treefold::server
