#include "values/date_spelling.h"

#include <array>

#include "base/strings.h"

namespace treefold {
namespace {

constexpr std::size_t kYearDigits = 4;
constexpr unsigned kHalfDayHours = 12;

// A number, or a month's name.
struct Piece {
  unsigned value = 0;
  std::size_t digits = 0;  // 0 for a name

  [[nodiscard]] bool is_year() const { return digits == kYearDigits; }
  [[nodiscard]] bool is_small() const { return digits == 1 || digits == 2; }
};

std::string_view take_while(std::string_view& text, bool (*test)(char)) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, test));
  text.remove_prefix(taken.size());
  return taken;
}

Piece take_number(std::string_view& text) {
  Piece number;
  for (const char digit : take_while(text, is_digit)) number = {(number.value * 10) + (digit - '0'), number.digits + 1};
  return number;
}

// Its value is 0 if there is none.
Piece take_piece(std::string_view& text) {
  static constexpr auto kEndings = std::to_array<std::string_view>({"st", "nd", "rd", "th"});
  if (const Piece number = take_number(text); number.digits != 0) {
    if (number.is_small() && std::ranges::count(kEndings, text.substr(0, 2)) != 0) text.remove_prefix(2);
    return number;
  }
  const std::string_view word = take_while(text, is_letter);
  for (unsigned month = 0; word.size() >= 3 && month < kMonths.size(); ++month) {
    if (equal_ignoring_case(kMonths[month].substr(0, word.size()), word)) return {month + 1};
  }
  return {};
}

bool is_separator(char c) { return c == '.' || c == '/' || c == '-' || c == ' ' || c == ','; }

std::optional<SpelledDate> valid(const CivilDate& date, std::optional<DateOrder> order = std::nullopt) {
  return days_from_civil(date) ? std::optional(SpelledDate{date, order}) : std::nullopt;
}

std::optional<SpelledDate> in_either_order(unsigned first, unsigned second, unsigned year) {
  if (first == second) return valid({year, first, first});
  const auto day_first = valid({year, second, first}, DateOrder::day_first);
  const auto month_first = valid({year, first, second}, DateOrder::month_first);
  if (day_first && month_first) return SpelledDate{.date = day_first->date, .could_swap = true};
  return day_first ? day_first : month_first;
}

std::optional<SpelledDate> take_date(std::string_view& text) {
  const Piece first = take_piece(text);
  if (first.digits == 2 * kYearDigits) return valid({first.value / 10'000, first.value / 100 % 100, first.value % 100});
  if (first.value == 0) return std::nullopt;
  const std::string_view first_gap = take_while(text, is_separator);
  const Piece second = take_piece(text);
  const std::string_view second_gap = take_while(text, is_separator);
  const Piece third = take_piece(text);
  if (first.digits != 0 && second.digits != 0 && first_gap != second_gap) return std::nullopt;
  if (first.is_year() && second.digits <= 2 && third.is_small()) return valid({first.value, second.value, third.value});
  if (!third.is_year()) return std::nullopt;
  if (first.digits == 0 && second.is_small()) return valid({third.value, first.value, second.value});
  if (first.is_small() && second.digits == 0) return valid({third.value, second.value, first.value});
  return first.is_small() && second.is_small() ? in_either_order(first.value, second.value, third.value) : std::nullopt;
}

void write_digits(std::string& out, std::int64_t value, std::size_t width) {
  out.resize(out.size() + width);
  char* const digits = &out[out.size() - width];
  for (; width-- > 0; value /= 10) digits[width] = static_cast<char>('0' + (value % 10));
}

// What is no time is left for the reader of ISO 8601 to refuse.
void write_iso_time(std::string& out, std::string_view time) {
  unsigned hour = take_number(time).value;
  const std::string_view clock = take_while(time, [](char c) { return is_digit(c) || c == ':' || c == '.'; });
  time = trim(time);
  const bool is_afternoon = equal_ignoring_case(time.substr(0, 2), "PM");
  if ((is_afternoon || equal_ignoring_case(time.substr(0, 2), "AM")) && hour >= 1 && hour <= kHalfDayHours) {
    hour = (hour % kHalfDayHours) + (is_afternoon ? kHalfDayHours : 0);
    time = trim(time.substr(2));
  }
  write_digits(out, hour, 2);
  out.append(clock);
  out.append(time == "UTC" || time == "GMT" ? "Z" : time);
}

}  // namespace

void SpelledDate::write_iso(std::string& out, DateOrder order) const {
  const bool swaps = could_swap && order == DateOrder::month_first;
  write_digits(out, date.year, kYearDigits);
  out.push_back('-');
  write_digits(out, swaps ? date.day : date.month, 2);
  out.push_back('-');
  write_digits(out, swaps ? date.month : date.day, 2);
  if (time.empty()) return;
  out.push_back('T');
  write_iso_time(out, time);
}

std::optional<SpelledDate> parse_spelled_date(std::string_view text) {
  text = trim(text);
  std::optional<SpelledDate> spelled = take_date(text);
  if (!spelled || text.empty()) return spelled;
  take_while(text, [](char c) { return c == ' ' || c == ',' || c == 'T'; });
  spelled->time = text;
  return take_number(text).is_small() && text.starts_with(':') ? spelled : std::nullopt;
}

bool is_date_that_sorts_badly(std::string_view text) {
  constexpr std::size_t kShortest = std::string_view("1.1.2020").size();
  if (text.size() < kShortest || std::ranges::all_of(text.substr(0, 3), is_digit)) return false;
  // Most text is told apart at once: a date ends in a digit, or in AM, PM, UTC, GMT or Z.
  if (!is_digit(text.back()) && std::string_view("MmCTZ").find(text.back()) == std::string_view::npos) return false;
  return parse_spelled_date(text).has_value();
}

}  // namespace treefold
