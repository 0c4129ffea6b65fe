#include "base/errors.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/secrets.h"
#include "base/strings.h"

namespace treefold {
namespace {

Error make_error(Fault fault, std::string code, const Span& span, std::string message) {
  return {fault, {Diagnostic{.code = std::move(code), .message = std::move(message), .span = span.place()}}};
}

std::pair<std::size_t, std::size_t> position(const Diagnostic& diagnostic) {
  if (!diagnostic.span) return {0, 0};
  return {diagnostic.span->line, diagnostic.span->column};
}

}  // namespace

Error::Error(Fault fault, std::vector<Diagnostic> diagnostics) : fault_(fault), diagnostics_(std::move(diagnostics)) {
  for (Diagnostic& diagnostic : diagnostics_) diagnostic.message = hide_secrets(std::move(diagnostic.message));
}

Error Error::with_hint(std::string hint) const {
  Error copy = *this;
  copy.diagnostics_.front().hint = std::move(hint);
  return copy;
}

Error Error::with_candidates(std::vector<std::string> candidates) const {
  Error copy = *this;
  copy.diagnostics_.front().candidates = std::move(candidates);
  return copy;
}

Error Error::with_place(std::optional<DataPlace> place) const {
  Error copy = *this;
  copy.diagnostics_.front().place = std::move(place);
  return copy;
}

Error mapping_error(std::string code, const Span& span, std::string message) {
  return make_error(Fault::mapping, std::move(code), span, std::move(message));
}

Error data_error(std::string code, std::string message, const Span& span) {
  return make_error(Fault::data, std::move(code), span, std::move(message));
}

Error resource_error(std::string code, std::string message, const Span& span) {
  return make_error(Fault::resource, std::move(code), span, std::move(message));
}

Error system_error(std::string_view action, std::string_view path) {
  const int number = errno;
  return resource_error(number == EPIPE ? "closed-pipe" : "file",
                        fmt::format("cannot {} {}: {}", action, path, std::generic_category().message(number)));
}

Error unknown_name_error(std::string code, const Span& span, std::string message, std::string_view name,
                         std::span<const std::string> known) {
  constexpr std::size_t kMostListed = 24;
  Error error = mapping_error(std::move(code), span, std::move(message));
  std::vector<std::string> nearest = nearest_names(name, known);
  if (!nearest.empty()) return error.with_candidates(std::move(nearest));
  if (known.empty()) return error;
  return error.with_hint("the choices are " + list_first(known, kMostListed));
}

Diagnostic warning(std::string code, const Span& span, std::string message, std::string hint) {
  return {.severity = Severity::warning,
          .code = std::move(code),
          .message = std::move(message),
          .span = span.place(),
          .hint = std::move(hint)};
}

void BadValue::inside(std::string_view step) {
  path = fmt::format("{}{}{}", step, path.empty() || path.front() == '[' ? "" : ".", path);
}

void ErrorList::add(const Error& error) {
  for (const Diagnostic& added : error.diagnostics()) {
    const bool known = std::ranges::any_of(diagnostics_, [&](const Diagnostic& other) {
      return other.message == added.message && position(other) == position(added);
    });
    if (!known) diagnostics_.push_back(added);
  }
}

void ErrorList::raise() const {
  if (diagnostics_.empty()) return;
  std::vector<Diagnostic> sorted = diagnostics_;
  std::ranges::stable_sort(sorted, {}, position);
  throw Error(Fault::mapping, std::move(sorted));
}

}  // namespace treefold
