// treefold._native
#include <pthread.h>

#include "binding.h"

namespace {

// The engine recurses through data that may nest 1,000 levels deep.
void enlarge_stacks() {
  constexpr std::size_t kStackBytes = std::size_t{64} << 20;
  pthread_attr_t attributes;
  if (pthread_getattr_default_np(&attributes) != 0) return;
  std::size_t bytes = 0;
  pthread_attr_getstacksize(&attributes, &bytes);
  pthread_attr_setstacksize(&attributes, std::max(bytes, kStackBytes));
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

}  // namespace

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace treefold::python;
  enlarge_stacks();
  // What a daemon thread still holds when Python ends is no leak.
  nb::set_leak_warnings(false);
  module.attr("__version__") = TREEFOLD_VERSION;
  bind_errors(module);
  bind_tables(module);
  bind_jobs(module);
  bind_stream(module);
  bind_recipes(module);
  bind_partitions(module);
}
