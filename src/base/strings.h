// Small helpers for names and messages. Text is UTF-8, and the tests of one `char` know ASCII alone.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace treefold {

inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool starts_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U; }
inline bool is_word_byte(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

std::string_view trim(std::string_view text);
std::string ascii_upper(std::string_view text);
// A form that two names share when they differ only in letter case, in any script.
std::string fold_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
// The index of `name`, or else of the only one that differs from it in letter case alone.
std::optional<std::size_t> find_name(std::span<const std::string> names, std::string_view name);
// `wanted`, or else with the first of `_2`, `_3`, ... that makes it free.
template <std::predicate<const std::string&> IsTaken>
std::string free_name(const std::string& wanted, const IsTaken& is_taken) {
  std::string name = wanted;
  for (int number = 2; is_taken(name); ++number) name = wanted + '_' + std::to_string(number);
  return name;
}
// 16 hex digits.
std::string random_name();
// For paths that are sequences of names or of indexes.
template <class Path, class Start>
bool begins_with(const Path& path, const Start& start) {
  return std::ranges::mismatch(path, start).in2 == start.end();
}
std::size_t count_characters(std::string_view text);
// The offset of the first byte that is not UTF-8.
std::optional<std::size_t> find_invalid_utf8(std::string_view text);

// `%41` as `A`. A percent sign without two hexadecimal digits stays.
std::string percent_decoded(std::string_view text);

std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);
// Up to `most` of them between commas, and "..." for any others.
std::string list_first(std::span<const std::string> names, std::size_t most);
// Between `quote`s, with any inside doubled.
std::string enclose(std::string_view text, char quote);

// A value for a message: quoted, on one line, and shortened if long.
std::string excerpt(std::string_view text);
// "1 record", "1,200 records".
std::string counted(std::uint64_t count, std::string_view noun);
// The names that `name` may be a misspelling of, nearest first.
std::vector<std::string> nearest_names(std::string_view name, std::span<const std::string> known);

}  // namespace treefold
