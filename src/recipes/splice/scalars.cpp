#include "recipes/splice/scalars.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/strings.h"
#include "recipes/splice/lines.h"
#include "storage/encoding.h"

namespace treefold::splicing {
namespace {

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7F'; }
bool has_any(std::string_view text, std::string_view bytes) {
  return text.find_first_of(bytes) != std::string_view::npos;
}
bool is_quote(char style) { return style == '"' || style == '\''; }

bool can_be_plain(std::string_view value, const ScalarPlace& place) {
  if (value.empty() || value != trim(value) || std::ranges::any_of(value, is_control)) return false;
  if (has_any(value.substr(0, 1), ",[]{}#&*!|>'\"%@`") || value.ends_with(':')) return false;
  if (has_any(value.substr(0, 1), "-?:") && (value.size() == 1 || value[1] == ' ')) return false;
  if (value.starts_with("---") || value.starts_with("...") || value.starts_with(kUtf8Mark)) return false;
  if (value.find(": ") != std::string_view::npos || value.find(" #") != std::string_view::npos) return false;
  if (place.is_inside_flow && (has_any(value, ",?[]{}") || value.starts_with(':'))) return false;
  return !place.is_key || value != "<<";
}

bool can_be_block(std::string_view value, const ScalarPlace& place) {
  return !place.is_key && !place.is_inside_flow && !is_blank(value) &&
         std::ranges::none_of(value, [](char c) { return is_control(c) && c != '\n' && c != '\t'; });
}

std::string escaped(std::string_view value, char style) {
  std::string text;
  for (const char c : value) {
    if (style == '"' && is_control(c)) {
      text += c == '\n' ? "\\n" : c == '\t' ? "\\t" : fmt::format("\\x{:02x}", static_cast<int>(c));
      continue;
    }
    if (style == '"' && (c == '"' || c == '\\')) text += '\\';
    if (style == '\'' && c == '\'') text += c;
    text += c;
  }
  return text;
}

std::string in_quotes(std::string_view value, char style) {
  if (!is_quote(style)) style = has_any(value, "\"\\") ? '\'' : '"';
  if (std::ranges::any_of(value, is_control)) style = '"';
  return style + escaped(value, style) + style;
}

// Words, with the white space before each and after the last.
struct Words {
  explicit Words(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    while (true) {
      gaps.push_back(text.substr(0, text.find_first_not_of(kSpace)));
      text.remove_prefix(gaps.back().size());
      if (text.empty()) return;
      words.push_back(text.substr(0, text.find_first_of(kSpace)));
      text.remove_prefix(words.back().size());
    }
  }

  std::vector<std::string_view> words;
  std::vector<std::string_view> gaps;
};

// For each gap of `now`, the gap of `old` that it is: one after or before a word that both have.
std::vector<std::optional<std::size_t>> same_gaps(const Words& old, const Words& now) {
  constexpr std::size_t kLookAhead = 12;
  std::vector<std::optional<std::size_t>> same(now.gaps.size());
  std::size_t i = 0;
  std::size_t j = 0;
  // Skips the fewest words after which the two agree again. A word that took another's place has the gap before it.
  const auto catch_up = [&] {
    for (std::size_t skipped = 1; skipped <= 2 * kLookAhead; ++skipped) {
      for (std::size_t a = 0; a <= skipped; ++a) {
        const std::size_t b = skipped - a;
        if (i + a >= old.words.size() || j + b >= now.words.size() || old.words[i + a] != now.words[j + b]) continue;
        for (std::size_t k = 0; k < std::min(a, b); ++k) same[j + k] = i + k;
        i += a;
        j += b;
        return;
      }
    }
  };
  for (; i < old.words.size() && j < now.words.size(); ++i, ++j) {
    if (old.words.size() != now.words.size() && old.words[i] != now.words[j]) catch_up();
    same[j] = i;
  }
  same.front() = 0;
  same.back() = old.words.size();
  return same;
}

// `text`, which spells `old_value` on several lines, with the words of `value` between its line breaks.
std::optional<std::string> reworded(std::string_view text, std::string_view old_value, std::string_view value,
                                    char style) {
  const Words written(text);
  const Words old(old_value);
  const Words now(value);
  if (written.words.size() != old.words.size() || now.words.empty() || old.words.empty()) return std::nullopt;
  const std::vector<std::optional<std::size_t>> same = same_gaps(old, now);
  std::string result;
  for (std::size_t i = 0; i < now.gaps.size(); ++i) {
    const bool is_edge = i == 0 || i == now.words.size();
    const bool is_kept = same[i] && old.gaps[*same[i]] == now.gaps[i] && (is_edge || *same[i] > 0);
    if (!is_kept && (is_edge || has_break(now.gaps[i]))) return std::nullopt;
    result += is_kept ? written.gaps[*same[i]] : now.gaps[i];
    if (i < now.words.size()) result += escaped(now.words[i], style);
  }
  return result;
}

// The text of a scalar in the style that it had, if that style holds its value in this place.
std::optional<SpeltScalar> as_written(const WrittenNode& written, const Text& text, const ScalarPlace& place) {
  const std::string& value = text.value;
  const bool is_same = value == written.value;
  int shift = place.indent - written.indent;
  if (written.is_block_scalar()) {
    if (place.is_key || place.is_inside_flow || (!is_same && !can_be_block(value, place))) return std::nullopt;
    std::optional<std::string> lines(written.lines);
    if (!is_same)
      lines = written.text.starts_with('>') ? reworded(written.lines, written.value, value, '>') : std::nullopt;
    if (!lines) return std::nullopt;
    return SpeltScalar{std::string(written.text), shifted(*lines, shift)};
  }
  const char style = written.text.empty() ? ' ' : written.text.front();
  const bool was_key = written.home != nullptr && written.home->key == &written;
  const bool is_like_place = place.is_inside_flow == written.is_inside_flow && place.is_key == was_key;
  if (!is_quote(style) && (text.quoted || !((is_same && is_like_place) || can_be_plain(value, place))))
    return std::nullopt;
  if (!has_break(written.text)) return is_same ? std::optional(SpeltScalar{std::string(written.text)}) : std::nullopt;
  if (place.is_key && !was_key) return std::nullopt;
  // Only in flow may the later lines stand as far left as they like.
  if (written.is_inside_flow && !place.is_inside_flow) shift = std::max(shift, place.indent + 1);
  if (is_same) return SpeltScalar{shifted_rest(written.text, shift)};
  const std::string quote(is_quote(style) ? 1 : 0, style);
  const std::string_view inner = written.text.substr(quote.size(), written.text.size() - 2 * quote.size());
  const std::optional<std::string> words = reworded(inner, written.value, value, style);
  if (!words) return std::nullopt;
  return SpeltScalar{shifted_rest(quote + *words + quote, shift)};
}

SpeltScalar as_block(std::string_view value, const WrittenNode* written, const ScalarPlace& place) {
  int step = std::min(place.step, 9);
  char style = '|';
  std::map<std::string_view, std::string_view> old_lines;  // by their words, so that each keeps its line ending
  if (written != nullptr && written->is_block_scalar() && !is_blank(written->value)) {
    const auto first_indent = [](std::string_view text) {
      return indent_of(text.substr(line_start(text, text.find_first_not_of(" \r\n"))));
    };
    step = first_indent(written->lines) - first_indent(written->value) - written->indent;
    for (const std::string_view line : lines_of(written->lines)) old_lines.emplace(trim(line), line);
    if (!has_break(value.substr(0, value.size() - 1))) style = written->text.front();
  }
  SpeltScalar spelt{.text = {style}};
  if (value[value.find_first_not_of('\n')] == ' ' || value[value.find_first_not_of('\n')] == '\t') {
    step = std::min(step, 9);
    spelt.text += std::to_string(step);
  }
  if (!value.ends_with('\n')) spelt.text += '-';
  if (value.ends_with("\n\n")) spelt.text += '+';
  for (std::string_view line : lines_of(value)) {
    if (line.ends_with('\n')) line.remove_suffix(1);
    if (!line.empty()) spelt.lines.append(spaces(place.indent + step)).append(line);
    const auto old = old_lines.find(trim(line));
    spelt.lines += old == old_lines.end() ? kNewBreak : ending_of(old->second);
  }
  return spelt;
}

}  // namespace

SpeltScalar spell_scalar(const MatchedNode& node, const ScalarPlace& place) {
  const Text& text = node.yaml->text;
  const WrittenNode* written = node.written;
  const bool wants_block = has_break(text.value) || (written != nullptr && written->is_block_scalar());
  // yaml-cpp mostly fails on `- &anchor |`, so no edit makes one.
  const bool has_properties = written != nullptr && !written->properties.empty();
  const bool was_so =
      has_properties && written->is_block_scalar() && written->home != nullptr && written->home->key == nullptr;
  const bool is_unreadable = wants_block && place.is_after_dash && has_properties && !was_so;
  if (place.caution == Caution::quote || is_unreadable) return {in_quotes(text.value, '"')};
  if (written != nullptr && place.caution == Caution::none) {
    if (std::optional<SpeltScalar> kept = as_written(*written, text, place)) return std::move(*kept);
  }
  const char style = written == nullptr || written->text.empty() ? ' ' : written->text.front();
  if (wants_block && can_be_block(text.value, place)) return as_block(text.value, written, place);
  if (!is_quote(style) && !text.quoted && can_be_plain(text.value, place)) return {text.value};
  return {in_quotes(text.value, style)};
}

}  // namespace treefold::splicing
