// Moving through UTF-8 text by characters.
#pragma once

#include <utf8proc.h>

#include <cstdint>
#include <string_view>

#include "base/strings.h"
#include "base/vec.h"

namespace treefold {

// The offset after `count` characters, or the end.
inline std::size_t skip_characters(std::string_view text, std::int64_t count) {
  std::size_t at = 0;
  for (; count > 0 && at < text.size(); --count) {
    ++at;
    while (at < text.size() && !starts_character(text[at])) ++at;
  }
  return at;
}

inline std::int64_t length_of(std::string_view text) { return static_cast<std::int64_t>(count_characters(text)); }

// Both remove a character from a text that is not empty, and give it.
inline std::string_view take_first(std::string_view& text) {
  const std::string_view character = text.substr(0, skip_characters(text, 1));
  text.remove_prefix(character.size());
  return character;
}

inline std::string_view take_last(std::string_view& text) {
  std::size_t at = text.size() - 1;
  while (at > 0 && !starts_character(text[at])) --at;
  const std::string_view character = text.substr(at);
  text.remove_suffix(character.size());
  return character;
}

// Of the first character of a text that is not empty.
inline std::int32_t code_point(std::string_view text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  std::int32_t code = *bytes;
  if (code >= 0x80) utf8proc_iterate(bytes, std::ssize(text), &code);
  return code;
}

inline void append_code_point(Bytes& out, std::int32_t code) {
  char* at = out.room(4);
  out.end_at(at + utf8proc_encode_char(code, reinterpret_cast<utf8proc_uint8_t*>(at)));
}

inline std::int32_t to_upper(std::int32_t code) {
  if (code < 0x80) return code >= 'a' && code <= 'z' ? code - 'a' + 'A' : code;
  return utf8proc_toupper(code);
}

inline std::int32_t to_lower(std::int32_t code) {
  if (code < 0x80) return code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code;
  return utf8proc_tolower(code);
}

}  // namespace treefold
