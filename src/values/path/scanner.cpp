#include "values/path/scanner.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/strings.h"
#include "values/json/cursor.h"
#include "values/number.h"

namespace treefold {
namespace {

constexpr std::int64_t kLargestIndex = (std::int64_t{1} << 53) - 1;

struct Quotes {
  std::string_view open;
  std::string_view close;
};
constexpr auto kQuotes = std::to_array<Quotes>({{"'", "'"}, {"\"", "\""}, {"‘", "’"}, {"’", "’"}, {"“", "”"}});

bool is_typographic_quote(std::string_view character) {
  return character == "‘" || character == "’" || character == "“" || character == "”";
}

}  // namespace

std::string_view PathScanner::take(std::size_t size) {
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(taken.size());
  return taken;
}

std::string_view PathScanner::next_character() const {
  std::size_t size = 1;
  while (size < rest_.size() && !starts_character(rest_[size])) ++size;
  return rest_.substr(0, size);
}

void PathScanner::skip_blanks() { take(rest_.find_first_not_of(" \t\n\r")); }

bool PathScanner::accept(std::string_view token) { return rest_.starts_with(token) && !take(token.size()).empty(); }

bool PathScanner::accept_spaced(std::string_view token) {
  const std::size_t start = offset();
  skip_blanks();
  if (!accept(token)) {
    rewind(start);
    return false;
  }
  skip_blanks();
  return true;
}

void PathScanner::expect(std::string_view token) {
  skip_blanks();
  if (!accept(token)) throw expected(fmt::format("'{}'", token));
}

std::string_view PathScanner::word() {
  return take(static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_word_byte) - rest_.begin()));
}

std::string_view PathScanner::until(std::string_view closer) {
  const std::string_view text = take(std::min(rest_.find(closer), rest_.rfind(']')));
  expect(closer);
  return text;
}

std::optional<std::int64_t> PathScanner::integer() {
  const std::size_t start = offset();
  const std::optional<std::string_view> text = number();
  if (!text) return std::nullopt;
  std::int64_t value = 0;
  const auto [end, fault] = std::from_chars(text->data(), text->data() + text->size(), value);
  if (end != text->data() + text->size() || *text == "-0") throw error(start, "expected a plain whole number");
  if (fault != std::errc() || value > kLargestIndex || value < -kLargestIndex) {
    throw error(start, "the number is too large for an index");
  }
  return value;
}

std::optional<std::string_view> PathScanner::number() {
  if (!is_digit(peek()) && peek() != '-') return std::nullopt;
  const std::size_t start = offset();
  const std::string_view text = take(rest_.find_first_not_of("0123456789+-.eE"));
  if (!scan_numeral(text, NumberGrammar::json)) throw error(start, excerpt(text) + " is not a number as JSON has them");
  return text;
}

std::optional<std::string> PathScanner::quoted() {
  const std::size_t start = offset();
  const auto* quotes = std::ranges::find(kQuotes, next_character(), &Quotes::open);
  if (quotes == kQuotes.end()) return std::nullopt;
  take(quotes->open.size());
  std::string text;
  while (!accept(quotes->close)) {
    if (at_end()) throw error(start, "the quote is not closed");
    if (static_cast<unsigned char>(peek()) < ' ') throw error(offset(), "a control character must be escaped");
    if (peek() == '\\') {
      unescape(quotes->close, text);
    } else {
      text += take(1);
    }
  }
  return text;
}

// Quotes aside, the escapes are JSON's.
void PathScanner::unescape(std::string_view quote, std::string& out) {
  const std::size_t start = offset();
  std::string json = "\"";
  while (rest_.starts_with("\\u")) json += take(std::string_view("\\uXXXX").size());
  if (offset() == start) {
    json += take(1);
    const std::string_view character = take(next_character().size());
    if (character == quote || is_typographic_quote(character) || (character == "'" && quote != "\"")) {
      out += character;
      return;
    }
    if (character != "\"") json += character;
  }
  try {
    JsonCursor cursor(json + '"');
    out += cursor.string();
    cursor.expect_end();
  } catch (const BadJson&) {
    throw error(start, "this escape stands for no character", "write \\\\ for a backslash");
  }
}

Error PathScanner::error(std::size_t start, std::string_view message, std::string hint) const {
  const std::size_t length = offset() > start ? offset() - start : next_character().size();
  return mapping_error("bad-path", text_.span_of(start, length),
                       fmt::format("bad path {}: {}", excerpt(text_.value), message))
      .with_hint(std::move(hint));
}

Error PathScanner::expected(std::string_view what, std::string hint) const {
  const std::string found = at_end() ? "it ends" : "found " + excerpt(next_character());
  return error(offset(), fmt::format("expected {}, but {}", what, found), std::move(hint));
}

}  // namespace treefold
