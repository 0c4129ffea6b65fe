// What the user sees. Results go to standard output, and all else to standard error.
#pragma once

#include <chrono>
#include <mutex>
#include <span>
#include <string_view>

#include "treefold/job.h"

namespace treefold::cli {

// Whether what is written to this file descriptor may have colours.
bool takes_color(int descriptor);

// All members may be used from any thread.
class Console {
 public:
  Console();

  // Before the work starts.
  void be_quiet();
  // For work whose data would run into the bar.
  void hide_progress() { shows_progress_ = false; }

  // To standard output. Throws `Error`.
  void print(std::string_view text);
  // To standard error, unless quiet.
  void tell(std::string_view text);
  // Warnings are shown even when quiet.
  void show(std::span<const Diagnostic> diagnostics);
  void show(const Progress& progress);

 private:
  void write_error_stream(std::string_view text);

  bool quiet_ = false;
  bool shows_progress_;
  std::mutex mutex_;
  bool has_bar_ = false;
  std::chrono::steady_clock::time_point next_bar_;
};

}  // namespace treefold::cli
