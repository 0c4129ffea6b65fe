#include "formats/text/cell_number.h"

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace treefold {
namespace {

constexpr std::size_t kGroupDigits = 3;

bool take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

std::size_t move_digits(std::string_view& text, std::string& out) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  out += digits;
  text.remove_prefix(digits.size());
  return digits.size();
}

bool take_minus(std::string_view& text) {
  if (take(text, "-") || take(text, "\u2212")) return true;
  const bool is_bracketed = text.starts_with('(') && text.ends_with(')');
  if (!is_bracketed && !text.ends_with('-')) return false;
  text = is_bracketed ? text.substr(1, text.size() - 2) : text.substr(0, text.size() - 1);
  return true;
}

}  // namespace

std::optional<FormattedNumber> read_formatted_number(std::string_view text, char decimal_mark) {
  const std::string_view written = text = trim(text);
  FormattedNumber number{.plain = take_minus(text) ? "-" : ""};
  const bool starts_with_zero = text.starts_with('0');
  const std::size_t first_digits = move_digits(text, number.plain);
  if (first_digits == 0) return std::nullopt;

  const std::string_view other_mark = decimal_mark == ',' ? "." : ",";
  const auto separators = std::to_array<std::string_view>({other_mark, " ", "\u00A0", "\u202F", "'", "\u2019"});
  const auto* separator =
      std::ranges::find_if(separators, [&](std::string_view each) { return text.starts_with(each); });
  std::size_t groups = 0;
  for (; separator != separators.end() && take(text, *separator); ++groups) {
    if (starts_with_zero || first_digits > kGroupDigits) return std::nullopt;
    if (move_digits(text, number.plain) != kGroupDigits) return std::nullopt;
  }
  const bool has_fraction = take(text, {&decimal_mark, 1});
  if (has_fraction) number.plain += decimal_mark;
  if ((has_fraction && move_digits(text, number.plain) == 0) || !text.empty() || number.plain == written) {
    return std::nullopt;
  }
  if (separator == separators.begin()) {
    number.shows_mark = has_fraction || groups > 1;
    number.is_doubtful = !number.shows_mark;
  }
  return number;
}

}  // namespace treefold
