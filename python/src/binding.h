// What the parts of the extension module share. The Python package gives them their friendly form.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <functional>
#include <string_view>

#include "treefold/memory.h"

namespace treefold::python {

namespace nb = nanobind;

// Each adds its classes and functions to the module.
void bind_errors(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_jobs(nb::module_& module);
void bind_stream(nb::module_& module);
void bind_recipes(nb::module_& module);
void bind_partitions(nb::module_& module);

// Bytes that are not UTF-8, as a message about bad data may quote them, are escaped.
nb::str to_text(std::string_view text);
// A list of treefold.Diagnostic.
nb::list to_python(const std::vector<Diagnostic>& diagnostics);

// Lets other threads run until `is_ready`, which should wait for about the time it is given. Throws what a signal
// handler raises.
void wait_for(const std::function<bool(std::chrono::milliseconds)>& is_ready);
// Runs `work` on a thread of its own, without the GIL, and with `settings` that Ctrl-C cancels.
void run_interruptibly(Settings settings, const std::function<void(const Settings&)>& work);

}  // namespace treefold::python
