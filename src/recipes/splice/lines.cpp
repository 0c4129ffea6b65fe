#include "recipes/splice/lines.h"

#include <algorithm>

namespace treefold::splicing {

std::string with_line_endings(std::string_view text) {
  const std::vector<std::string_view> lines = lines_of(text);
  const auto first_old =
      std::ranges::find_if(lines, [](std::string_view line) { return ending_of(line) != kNewBreak; });
  std::string_view ending = first_old == lines.end() ? "\n" : ending_of(*first_old);
  std::string result;
  for (const std::string_view line : lines) {
    if (line.ends_with(kNewBreak)) {
      result.append(line.substr(0, line.size() - kNewBreak.size())).append(ending);
    } else {
      result += line;
      ending = ending_of(line);
    }
  }
  return result;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size())) lines.push_back(text.substr(0, next_line(text, 0)));
  return lines;
}

std::string_view ending_of(std::string_view text) {
  if (!text.ends_with('\n') || text.ends_with(kNewBreak)) return kNewBreak;
  return text.ends_with("\r\n") ? "\r\n" : "\n";
}

std::size_t line_start(std::string_view text, std::size_t at) { return text.substr(0, at).rfind('\n') + 1; }

std::size_t next_line(std::string_view text, std::size_t at) {
  const std::size_t found = text.find('\n', at);
  return found == std::string_view::npos ? text.size() : found + 1;
}

std::string spaces(int count) {
  std::string text(static_cast<std::size_t>(std::max(count, 0)), ' ');
  return text;
}

int indent_of(std::string_view line) { return static_cast<int>(std::min(line.find_first_not_of(' '), line.size())); }

bool is_blank(std::string_view text) { return text.find_first_not_of(" \t\r\n\xFF") == std::string_view::npos; }

bool is_comment(std::string_view line) { return has_comment(line) && is_blank(line.substr(0, line.find('#'))); }

std::vector<std::string_view> comments_in(std::string_view text) {
  std::vector<std::string_view> comments;
  for (const std::string_view line : lines_of(text)) {
    if (has_comment(line)) comments.push_back(line.substr(line.find('#')));
  }
  return comments;
}

std::string shifted(std::string_view lines, int columns) {
  if (columns == 0) return std::string(lines);
  std::string result;
  for (const std::string_view line : lines_of(lines)) {
    const int indent = indent_of(line);
    if (line != ending_of(line)) result += spaces(indent + columns);
    result += line.substr(indent);
  }
  return result;
}

std::string shifted_rest(std::string_view text, int columns) {
  const std::size_t second = next_line(text, 0);
  return std::string(text.substr(0, second)) + shifted(text.substr(second), columns);
}

}  // namespace treefold::splicing
