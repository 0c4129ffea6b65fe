// Making errors. Failures travel as exceptions, and leave the library as `Error`.
#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <vector>

#include <optional>
#include "base/span.h"
#include "treefold/diagnostic.h"

namespace treefold {

Error mapping_error(std::string code, const Span& span, std::string message);
Error data_error(std::string code, std::string message, const Span& span = {});
Error resource_error(std::string code, std::string message, const Span& span = {});
// "cannot <action> <path>: <the system's reason>", from errno.
Error system_error(std::string_view action, std::string_view path);
// `message`, with the nearest of the `known` names or else a list of them.
Error unknown_name_error(std::string code, const Span& span, std::string message, std::string_view name,
                         std::span<const std::string> known);

// `code` is one of those in warnings.cpp.
Diagnostic warning(std::string code, const Span& span, std::string message, std::string hint = {});

// A fault in one value, raised by code that does not know where the value came from. Callers add what they
// know (the row of the batch, the path in the record) until one can make an `Error` of it.
struct BadValue : std::exception {
  explicit BadValue(std::string reason, std::string remedy = {})
      : message(std::move(reason)), hint(std::move(remedy)) {}
  [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }
  void inside(std::string_view step);

  std::string message;
  std::string hint;
  std::string path;
  std::size_t row = 0;
  std::optional<std::uint64_t> ordinal;  // of its source record, where `row` does not lead to that
};

// Work that is given these may add the fault of a row and give null for it, and so spare its caller an exception.
using RowFaults = std::vector<BadValue>;

// Gathers mapping errors, so that a check reports all of them at once.
class ErrorList {
 public:
  // Runs `step`, and says whether it got through without a mapping error.
  template <class Step>
  bool attempt(const Step& step) {
    try {
      step();
      return true;
    } catch (const Error& error) {
      if (error.fault() != Fault::mapping) throw;
      add(error);
      return false;
    }
  }

  void add(const Error& error);
  // Throws the errors, each once and in the mapping's order, if there are any.
  void raise() const;

 private:
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace treefold
