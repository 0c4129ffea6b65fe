#include "console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <indicators/progress_bar.hpp>

namespace treefold::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kEraseLine = "\r\x1b[K";

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_terminal(int descriptor) { return isatty(descriptor) == 1 && variable("TERM") != "dumb"; }

void draw_bar(const Progress& progress) {
  namespace option = indicators::option;
  constexpr std::uint64_t kMegabyte = 1'000'000;
  const std::string read = fmt::format("{}", fmt::group_digits(progress.bytes_read / kMegabyte));
  if (progress.bytes_read > progress.bytes_total) {
    std::cerr << read << " MB read";
    return;
  }
  // A full bar would end its line, and the work goes on after the reading.
  const std::uint64_t percent = progress.bytes_read * 100 / (progress.bytes_total + 1);
  const std::string total = fmt::format("{}", fmt::group_digits(progress.bytes_total / kMegabyte));
  indicators::ProgressBar(option::BarWidth{30}, option::Stream{std::cerr}, option::ShowPercentage{true},
                          option::PostfixText{fmt::format("{} of {} MB read", read, total)})
      .set_progress(percent);
}

}  // namespace

bool takes_color(int descriptor) { return is_terminal(descriptor) && variable("NO_COLOR").empty(); }

// A short run shows no bar at all.
Console::Console() : shows_progress_(is_terminal(STDERR_FILENO)), next_bar_(std::chrono::steady_clock::now() + 400ms) {}

void Console::be_quiet() {
  quiet_ = true;
  hide_progress();
}

void Console::print(std::string_view text) {
  write_error_stream("");
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  const std::error_code reason(errno, std::generic_category());
  throw Error(Fault::resource, {{.code = reason == std::errc::broken_pipe ? "closed-pipe" : "file",
                                 .message = "cannot write standard output: " + reason.message()}});
}

void Console::tell(std::string_view text) {
  if (!quiet_) write_error_stream(text);
}

void Console::show(std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) write_error_stream(render(diagnostic, takes_color(STDERR_FILENO)));
}

void Console::show(const Progress& progress) {
  if (!shows_progress_) return;
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_bar_) return;
  next_bar_ = now + 100ms;
  has_bar_ = true;
  std::cerr << kEraseLine;
  draw_bar(progress);
}

void Console::write_error_stream(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(has_bar_, false)) std::cerr << kEraseLine;
  std::cerr << text;
}

}  // namespace treefold::cli
