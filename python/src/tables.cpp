// MemoryTable, to and from Arrow's PyCapsule interface.
#include <arrow/c/abi.h>

#include "binding.h"

namespace treefold::python {
namespace {

constexpr const char* kStreamCapsule = "arrow_array_stream";

MemoryTable import_table(nb::handle data) {
  const nb::object capsule = data.attr("__arrow_c_stream__")();
  auto* stream = static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), kStreamCapsule));
  if (stream == nullptr) throw nb::python_error();
  const nb::gil_scoped_release released;
  return MemoryTable::from_arrow(stream);
}

// A reader that takes the stream over leaves it without its `release`.
void free_stream(void* pointer) noexcept {
  const std::unique_ptr<ArrowArrayStream> stream(static_cast<ArrowArrayStream*>(pointer));
  if (stream->release != nullptr) stream->release(stream.get());
}

// The interface lets a producer pass over the schema that is requested.
nb::capsule export_table(const MemoryTable& table, nb::handle /*requested_schema*/) {
  auto stream = std::make_unique<ArrowArrayStream>();
  table.to_arrow(stream.get());
  return {stream.release(), kStreamCapsule, free_stream};
}

}  // namespace

void bind_tables(nb::module_& module) {
  nb::class_<MemoryTable>(module, "MemoryTable")
      .def("__init__", [](MemoryTable* self, nb::handle data) { new (self) MemoryTable(import_table(data)); })
      .def("__arrow_c_stream__", export_table, nb::arg("requested_schema") = nb::none())
      .def("__len__", &MemoryTable::size);
}

}  // namespace treefold::python
