// A run in the background, which stays one batch ahead of its reader.
#include <condition_variable>
#include <mutex>
#include <thread>

#include "binding.h"

namespace treefold::python {
namespace {

class BatchStream {
 public:
  BatchStream(Mapping mapping, std::string dataset, Settings settings)
      : mapping_(std::move(mapping)), dataset_(std::move(dataset)), settings_(std::move(settings)) {
    settings_.cancel = &cancel_;
    thread_ = std::thread([this] { produce(); });
  }
  BatchStream(const BatchStream&) = delete;
  BatchStream& operator=(const BatchStream&) = delete;
  ~BatchStream() { close(); }

  // A batch, or after the last one the summary.
  std::variant<MemoryTable, Summary> next() {
    std::optional<MemoryTable> batch;
    wait_for([&](std::chrono::milliseconds time) {
      std::unique_lock lock(mutex_);
      if (!changed_.wait_for(lock, time, [&] { return waiting_ || has_ended_; })) return false;
      batch.swap(waiting_);
      changed_.notify_all();
      return true;
    });
    if (batch) return std::move(*batch);
    if (failure_) std::rethrow_exception(failure_);
    return summary_;
  }

  void close() {
    std::thread running = std::move(thread_);
    if (!running.joinable()) return;
    const nb::gil_scoped_release released;
    announce([&] { cancel_ = true; });
    running.join();
  }

 private:
  void announce(const std::function<void()>& change) {
    const std::scoped_lock lock(mutex_);
    change();
    changed_.notify_all();
  }

  void offer(MemoryTable batch) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waiting_ || cancel_; });
    if (cancel_) throw Error(Fault::interrupted, {{.code = "interrupted", .message = "the stream was closed"}});
    waiting_ = std::move(batch);
    changed_.notify_all();
  }

  void produce() {
    try {
      summary_ = run_as_stream(mapping_, dataset_, [this](MemoryTable batch) { offer(std::move(batch)); }, settings_);
    } catch (...) {
      failure_ = std::current_exception();
    }
    announce([&] { has_ended_ = true; });
  }

  Mapping mapping_;
  std::string dataset_;
  Settings settings_;
  std::atomic<bool> cancel_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<MemoryTable> waiting_;
  bool has_ended_ = false;
  // Read only after the end.
  Summary summary_;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace

void bind_stream(nb::module_& module) {
  nb::class_<BatchStream>(module, "BatchStream")
      .def(nb::init<Mapping, std::string, Settings>())
      .def("next", &BatchStream::next)
      .def("close", &BatchStream::close);
}

}  // namespace treefold::python
