// `Error` as treefold.TreefoldError.
#include "binding.h"

namespace treefold::python {
namespace {

using namespace nb::literals;

nb::object diagnostics_class(const char* name) { return nb::module_::import_("treefold._diagnostics").attr(name); }

nb::object if_known(std::uint64_t number) { return number == 0 ? nb::none() : nb::cast(number); }

nb::object as_dataclass(const MappingPlace& span) {
  return diagnostics_class("MappingPlace")(to_text(span.file), span.line, span.column, span.length);
}

nb::object as_dataclass(const DataPlace& place) {
  return diagnostics_class("DataPlace")(to_text(place.file), if_known(place.line), if_known(place.column),
                                        if_known(place.row), to_text(place.path));
}

nb::object as_dataclass(const Diagnostic& diagnostic) {
  nb::list candidates;
  for (const std::string& name : diagnostic.candidates) candidates.append(to_text(name));
  return diagnostics_class("Diagnostic")("code"_a = diagnostic.code, "message"_a = to_text(diagnostic.message),
                                         "span"_a = diagnostic.span ? as_dataclass(*diagnostic.span) : nb::none(),
                                         "place"_a = diagnostic.place ? as_dataclass(*diagnostic.place) : nb::none(),
                                         "candidates"_a = nb::tuple(candidates), "hint"_a = to_text(diagnostic.hint),
                                         "text"_a = to_text(render(diagnostic)).attr("rstrip")());
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object type = diagnostics_class("TreefoldError");
    const nb::object fault = diagnostics_class("Fault")(static_cast<int>(error.fault()));
    PyErr_SetObject(type.ptr(), type(fault, to_python(error.diagnostics())).ptr());
  }
}

}  // namespace

nb::str to_text(std::string_view text) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

nb::list to_python(const std::vector<Diagnostic>& diagnostics) {
  nb::list list;
  for (const Diagnostic& diagnostic : diagnostics) list.append(as_dataclass(diagnostic));
  return list;
}

void bind_errors(nb::module_& /*module*/) { nb::register_exception_translator(translate_error); }

}  // namespace treefold::python
