// Lines of YAML text. A line includes its ending.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace treefold::splicing {

// Ends a new line until `with_line_endings` gives it its neighbour's ending. UTF-8 has no such byte.
inline constexpr std::string_view kNewBreak = "\xFF\n";

std::string with_line_endings(std::string_view text);
std::vector<std::string_view> lines_of(std::string_view text);
// The ending of the last line, or kNewBreak if it has none.
std::string_view ending_of(std::string_view text);

std::size_t line_start(std::string_view text, std::size_t at);
std::size_t next_line(std::string_view text, std::size_t at);

std::string spaces(int count);
int indent_of(std::string_view line);
bool is_blank(std::string_view text);
bool is_comment(std::string_view line);
inline bool has_break(std::string_view text) { return text.find('\n') != std::string_view::npos; }
// For text that holds no scalars: whether it has a comment, and each from its `#` through its line ending.
inline bool has_comment(std::string_view text) { return text.find('#') != std::string_view::npos; }
std::vector<std::string_view> comments_in(std::string_view text);

// Whole lines, moved right by `columns`, or left as far as they go.
std::string shifted(std::string_view lines, int columns);
// The same for text that starts inside a line, whose first line stays.
std::string shifted_rest(std::string_view text, int columns);

}  // namespace treefold::splicing
