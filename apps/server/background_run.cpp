#include "background_run.h"

#include <fmt/format.h>

#include "http.h"
#include "treefold/report.h"

namespace treefold::server {

void BackgroundRun::start(Mapping mapping, Settings settings) {
  const std::scoped_lock lock(mutex_);
  if (is_running()) throw HttpRefusal(409, "already-running", "a run is under way");
  cancel_ = false;
  bytes_read_ = bytes_total_ = 0;
  settings.cancel = &cancel_;
  settings.on_progress = [this](const Progress& progress) {
    bytes_read_ = progress.bytes_read;
    bytes_total_ = progress.bytes_total;
  };
  report_ = std::async(std::launch::async, [mapping = std::move(mapping), settings = std::move(settings)] {
    try {
      return to_json(run(mapping, settings));
    } catch (const Error& error) {
      return to_json(error);
    }
  });
}

std::string BackgroundRun::status() {
  const std::scoped_lock lock(mutex_);
  return fmt::format(R"({{"read":{},"total":{},"report":{}}})", bytes_read_.load(), bytes_total_.load(),
                     report_.valid() && !is_running() ? report_.get() : "null");
}

bool BackgroundRun::is_running() const {
  return report_.valid() && report_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

}  // namespace treefold::server
