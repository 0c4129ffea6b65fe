#include "values/path/compare.h"

#include <re2/re2.h>

#include "values/json/cursor.h"
#include "values/number.h"

namespace treefold {
namespace {

// A number that is not 0 is worth 0.digits times 10^exponent.
struct Magnitude {
  explicit Magnitude(const Numeral& numeral) : digits(std::string(numeral.whole).append(numeral.fraction)) {
    const std::size_t zeros = std::min(digits.find_first_not_of('0'), digits.size());
    exponent = numeral.exponent + std::ssize(numeral.whole) - static_cast<std::ptrdiff_t>(zeros);
    digits.erase(0, zeros);
    digits.erase(digits.find_last_not_of('0') + 1);
    if (!digits.empty()) sign = numeral.negative ? -1 : 1;
  }

  std::string digits;
  std::ptrdiff_t exponent = 0;
  int sign = 0;
};

std::strong_ordering compare_numbers(const Magnitude& a, const Magnitude& b) {
  if (a.sign != b.sign || a.sign == 0) return a.sign <=> b.sign;
  const std::strong_ordering order = std::tie(a.exponent, a.digits) <=> std::tie(b.exponent, b.digits);
  return a.sign > 0 ? order : 0 <=> order;
}

// The one difference from RE2's syntax is that a dot does not match a carriage return either.
std::string as_re2(std::string_view pattern) {
  std::string regex;
  bool in_class = false;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if (c == '\\') {
      regex += pattern.substr(at++, 2);
    } else if (c == '.' && !in_class) {
      regex += R"([^\n\r])";
    } else {
      in_class = c == '[' || (in_class && c != ']');
      regex += c;
    }
  }
  return regex;
}

}  // namespace

std::partial_ordering compare_plain_json(std::string_view a, std::string_view b) {
  if (a == b) return std::partial_ordering::equivalent;
  if (a.starts_with('"') && b.starts_with('"')) return unquote_json(a) <=> unquote_json(b);
  const auto left = scan_numeral(a, NumberGrammar::json);
  const auto right = scan_numeral(b, NumberGrammar::json);
  if (left && right) return compare_numbers(Magnitude(*left), Magnitude(*right));
  return std::partial_ordering::unordered;
}

std::string unquote_json(std::string_view json) {
  if (json.find('\\') == std::string_view::npos) return std::string(json.substr(1, json.size() - 2));
  return std::string(JsonCursor(json).string());
}

PathPattern::PathPattern(std::string_view json)
    : json_(json), regex_(std::make_shared<const RE2>(as_re2(unquote_json(json)), RE2::Quiet)) {}

bool PathPattern::matches(std::string_view text, bool whole) const {
  return regex_->ok() && (whole ? RE2::FullMatch(text, *regex_) : RE2::PartialMatch(text, *regex_));
}

}  // namespace treefold
