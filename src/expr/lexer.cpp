#include "expr/lexer.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "values/type_text.h"

namespace treefold {
namespace {

constexpr auto kPairs = std::to_array<std::string_view>({"||", "!=", "<>", "^=", "<=", ">=", "==", "&&"});

bool ends_operand(char c) { return is_word_byte(c) || c == ']' || c == ')' || c == '"' || c == '}'; }

}  // namespace

Lexer::Lexer(const Text& text, bool has_slash_comments) : text_(text), has_slash_comments_(has_slash_comments) {
  next_.span = text.span_of(0, 0);
  advance();
}

void Lexer::advance() {
  begin_token();
  scan();
  end_token();
}

void Lexer::begin_token() {
  last_span_ = next_.span;
  last_end_ = at_;
  while (!rest().empty() &&
         (is_space(rest().front()) || rest().starts_with("--") || (has_slash_comments_ && rest().starts_with("//")))) {
    at_ += is_space(rest().front()) ? 1 : std::min(rest().find('\n'), rest().size());
  }
  next_ = {.offset = at_};
}

// The search for the token's place goes on from the token before, so that a long expression takes linear time.
void Lexer::end_token() {
  const Text since{text_.value.substr(last_end_, at_ - last_end_),
                   {last_span_.source, last_span_.offset + last_span_.length, 0}};
  next_.span =
      next_.form == Token::Form::end ? since.span : since.span_of(next_.offset - last_end_, at_ - next_.offset);
}

void Lexer::scan() {
  const std::string_view text = rest();
  if (text.empty()) return;
  const char first = text.front();
  if (first == '\'' || first == '"') {
    scan_quoted(first == '"' ? Token::Form::quoted_name : Token::Form::text);
    return;
  }
  const bool follows_point = at_ > 0 && text_.value[at_ - 1] == '.';
  const bool follows_operand = at_ > 0 && ends_operand(text_.value[at_ - 1]);
  const bool second_is_digit = text.size() > 1 && is_digit(text[1]);
  std::size_t prefix = 0;
  if ((is_digit(first) && !follows_point) || (first == '.' && second_is_digit && !follows_operand)) {
    next_.form = Token::Form::number;
    scan_number();
  } else if (text.starts_with("$$")) {
    next_.form = Token::Form::param;
    prefix = 2;
    at_ += prefix;
    skip_word();
  } else if (is_word_byte(first) || first == '$') {
    next_.form = Token::Form::word;
    ++at_;
    skip_word();
  } else {
    next_.form = Token::Form::symbol;
    at_ += std::ranges::count(kPairs, text.substr(0, 2)) != 0 ? 2 : 1;
  }
  next_.value = text.substr(prefix, at_ - next_.offset - prefix);
}

void Lexer::scan_quoted(Token::Form form) {
  const char quote = rest().front();
  next_.form = form;
  for (++at_; !rest().empty(); ++at_) {
    if (rest().front() == quote) {
      ++at_;
      if (!rest().starts_with(quote)) return;
    }
    next_.value += rest().front();
  }
  throw mapping_error("syntax", text_.span_of(next_.offset, 1), "this quote is never closed")
      .with_hint(text_.quoted ? "a quote inside quotes is written twice"
                              : "a quote inside quotes is written twice; inside {...} or [...], an expression with "
                                "commas needs quotes");
}

// Takes letters too, so that `12ab` is one bad number.
void Lexer::scan_number() {
  skip_word();
  if (rest().starts_with('.')) {
    ++at_;
    skip_word();
  }
  const char last = text_.value[at_ - 1];
  if ((last == 'e' || last == 'E') && (rest().starts_with('+') || rest().starts_with('-'))) {
    ++at_;
    skip_word();
  }
}

void Lexer::skip_word() {
  while (!rest().empty() && is_word_byte(rest().front())) ++at_;
}

bool Lexer::at(std::string_view spelling) const {
  if (next_.form == Token::Form::symbol) return next_.value == spelling;
  return next_.form == Token::Form::word && next_.value.size() == spelling.size() &&
         ascii_upper(next_.value) == spelling;
}

bool Lexer::accept(std::string_view spelling) {
  if (!at(spelling)) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view spelling) {
  if (!accept(spelling)) throw unexpected(fmt::format("'{}'", spelling));
}

TypePtr Lexer::take_type() {
  std::size_t end = next_.offset;
  TypePtr type = parse_type_at(text_, end);
  at_ = end;
  end_token();
  advance();
  return type;
}

void Lexer::advance_in_path() {
  begin_token();
  const std::string_view name = trim(rest().substr(0, rest().find_first_of(".}")));
  if (name.empty() || name.starts_with('"')) {
    scan();
  } else {
    next_.form = Token::Form::word;
    next_.value = name;
    at_ += name.size();
  }
  end_token();
}

Error Lexer::unexpected(std::string_view wanted) const {
  const std::string found = next_.form == Token::Form::end
                                ? "the expression ends here"
                                : "found " + excerpt(text_.value.substr(next_.offset, at_ - next_.offset));
  return mapping_error("syntax", next_.span, fmt::format("expected {}, but {}", wanted, found))
      .with_hint(hint_for_next());
}

std::string Lexer::hint_for_next() const {
  if (next_.form == Token::Form::end) {
    const bool is_cut = !text_.quoted && text_.value.find_first_of("([") != std::string::npos;
    return is_cut ? "inside {...} or [...], an expression with commas needs quotes" : "";
  }
  if (at("==")) return "equality is written =";
  if (at("&&")) return "write AND";
  if (at(":") && rest().starts_with(':')) return "a cast is written CAST(x AS type)";
  if (at("ILIKE")) return "to ignore letter case, write LOWER(text) LIKE 'pattern'";
  if (ascii_upper(trim(std::string_view(text_.value).substr(0, next_.offset))).ends_with("INTERVAL"))
    return "write ADD_TO_DATE(date, 'DAY', 1), with any part and number";
  if (at("FILTER")) return "an aggregate takes its condition as a last argument, as in SUM(x, x > 0)";
  if (at("ORDER") || at("WITHIN"))
    return "an aggregate takes its rows as they come: sort them with `order_by`, in an `array` or an earlier step";
  if (at("AS")) return "a field is named as `name: EXPR`, or in --fields as name=EXPR";
  if (at("/")) return "a comment starts with --, or under `dialect: informatica` with //";
  if (next_.form == Token::Form::word && next_.value.starts_with('$')) return "a param is written $$name";
  return "a text constant is written \"'like this'\" or {text: like this}; a name that is reserved or is not one "
         "word stands in double quotes, as in '\"Unit Price\"'";
}

}  // namespace treefold
