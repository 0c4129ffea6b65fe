#include "base/span.h"

#include <algorithm>
#include <string_view>

#include "base/secrets.h"
#include "base/strings.h"

namespace treefold {

std::optional<MappingPlace> Span::place() const {
  if (!source || source->name.empty()) return std::nullopt;
  const std::string_view text = source->text;
  const std::size_t at = std::min(offset, text.size());
  const std::string_view before = text.substr(0, at);
  const std::size_t line_start = before.rfind('\n') + 1;
  const std::size_t line_end = std::min(text.find_first_of("\r\n", at), text.size());
  return MappingPlace{.file = source->name,
                      .line = static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1,
                      .column = count_characters(before.substr(line_start)) + 1,
                      .length = count_characters(text.substr(at, std::min(length, line_end - at))),
                      .line_text = hide_secrets(std::string(text.substr(line_start, line_end - line_start)))};
}

Span Span::through(const Span& last) const {
  if (last.offset < offset) return *this;
  return {source, offset, last.offset + last.length - offset};
}

Span Text::span_of(std::size_t offset, std::size_t length) const {
  if (!span.source) return span;
  const std::string_view written = std::string_view(span.source->text).substr(span.offset);
  if (written.starts_with(value)) return {span.source, span.offset + offset, length};

  // The value's visible characters occur in the written text in the same order.
  std::size_t at = quoted && !written.empty() ? 1 : 0;
  std::size_t start = at;
  for (std::size_t i = 0; i < std::min(offset + length, value.size()); ++i) {
    if (is_space(value[i])) continue;
    const std::size_t found = written.find(value[i], at);
    if (found == std::string_view::npos) return span;
    at = found + 1;
    if (i <= offset) start = i == offset ? found : at;
  }
  return {span.source, span.offset + start, at - start};
}

}  // namespace treefold
