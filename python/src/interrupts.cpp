// Python handles a signal only on its main thread and with the GIL, so that thread waits and looks now and then.
#include <future>

#include "binding.h"

namespace treefold::python {

void wait_for(const std::function<bool(std::chrono::milliseconds)>& is_ready) {
  for (bool ready = false; !ready;) {
    {
      const nb::gil_scoped_release released;
      ready = is_ready(std::chrono::milliseconds(50));
    }
    if (!ready && PyErr_CheckSignals() != 0) throw nb::python_error();
  }
}

void run_interruptibly(Settings settings, const std::function<void(const Settings&)>& work) {
  std::atomic<bool> cancel = false;
  settings.cancel = &cancel;
  std::future<void> outcome = std::async(std::launch::async, [&] { work(settings); });
  try {
    wait_for([&](std::chrono::milliseconds time) { return outcome.wait_for(time) == std::future_status::ready; });
  } catch (const nb::python_error&) {
    cancel = true;
    const nb::gil_scoped_release released;
    outcome.wait();
    throw;
  }
  outcome.get();
}

}  // namespace treefold::python
