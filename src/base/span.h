// Places in a mapping's text.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "treefold/diagnostic.h"

namespace treefold {

struct SourceText {
  std::string name;
  std::string text;
};

struct Span {
  std::shared_ptr<const SourceText> source;  // null for what no person wrote
  std::size_t offset = 0;
  std::size_t length = 0;

  [[nodiscard]] std::optional<MappingPlace> place() const;
  // From the start of this span to the end of `last`.
  [[nodiscard]] Span through(const Span& last) const;
};

// A YAML scalar: its value, and where it was written.
struct Text {
  std::string value;
  Span span;
  bool quoted = false;

  // Where a part of the value was written. Quotes, escapes and folded lines shift it.
  [[nodiscard]] Span span_of(std::size_t offset, std::size_t length) const;
};

}  // namespace treefold
