#include "background_run.h"

#include <nlohmann/json.hpp>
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
    } catch (const std::exception& error) {
      return to_json(Error(Fault::resource, {{.code = "system", .message = error.what()}}));
    }
  });
}

std::string BackgroundRun::status() {
  const std::scoped_lock lock(mutex_);
  const bool runs = is_running();
  const nlohmann::json report = report_.valid() && !runs ? nlohmann::json::parse(report_.get()) : nlohmann::json();
  return nlohmann::json{
      {"is_running", runs}, {"read", bytes_read_.load()}, {"total", bytes_total_.load()}, {"report", report}}
      .dump();
}

bool BackgroundRun::is_running() const {
  return report_.valid() && report_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

}  // namespace treefold::server
