#include "values/calendar.h"

#include <array>
#include <cstring>

#include "base/strings.h"

namespace treefold {
namespace {

// The Gregorian calendar repeats after 400 years, which takes <chrono> past its own range of years.
constexpr std::int64_t kDaysPerEra = 146'097;
constexpr std::int64_t kYearsPerEra = 400;

template <class T>
T floor_divide(T value, T divisor) {
  return (value / divisor) - (value % divisor < 0 ? 1 : 0);
}

class IsoReader {
 public:
  explicit IsoReader(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  bool accept(std::string_view choices) {
    const bool found = !rest_.empty() && choices.find(rest_.front()) != std::string_view::npos;
    if (found) rest_.remove_prefix(1);
    return found;
  }

  std::optional<std::int64_t> time_of_day() {
    const auto hours = two_digits(23);
    const auto minutes = accept(":") ? two_digits(59) : std::nullopt;
    const auto seconds = accept(":") ? two_digits(59) : 0;
    if (!hours || !minutes || !seconds) return std::nullopt;
    std::int64_t nanos = ((((*hours * 60) + *minutes) * 60) + *seconds) * kNanosPerSecond;
    if (!accept(".,")) return nanos;
    if (rest_.empty() || !is_digit(rest_.front())) return std::nullopt;
    for (std::int64_t unit = kNanosPerSecond / 10; !rest_.empty() && is_digit(rest_.front()); unit /= 10) {
      if (unit == 0 && rest_.front() != '0') return std::nullopt;
      nanos += unit * (rest_.front() - '0');
      rest_.remove_prefix(1);
    }
    return nanos;
  }

  std::optional<std::int64_t> offset_nanos() {
    accept(" ");
    if (accept("Zz")) return 0;
    const bool behind = rest_.starts_with('-');
    const auto hours = accept("+-") ? two_digits(23) : std::nullopt;
    const auto minutes = accept(":") || !at_end() ? two_digits(59) : 0;
    if (!hours || !minutes) return std::nullopt;
    return ((*hours * 60) + *minutes) * (behind ? -60 : 60) * kNanosPerSecond;
  }

 private:
  std::optional<std::int64_t> two_digits(std::int64_t most) {
    if (rest_.size() < 2 || !is_digit(rest_[0]) || !is_digit(rest_[1])) return std::nullopt;
    const std::int64_t value = ((rest_[0] - '0') * 10) + (rest_[1] - '0');
    rest_.remove_prefix(2);
    return value <= most ? std::optional(value) : std::nullopt;
  }

  std::string_view rest_;
};

// A year outside 0000 to 9999 has a sign, as in +10000-01-01.
std::optional<std::int64_t> take_iso_date(std::string_view& text) {
  constexpr std::size_t kMonthAndDay = 6;
  constexpr std::size_t kLongestYear = 8;
  const bool has_sign = text.starts_with('+') || text.starts_with('-');
  const std::size_t year_end = has_sign ? text.find_first_not_of("0123456789", 1) : 4;
  if (year_end > kLongestYear || (has_sign && year_end < 5)) return std::nullopt;
  const std::string_view date = text.substr(0, year_end + kMonthAndDay);
  std::optional<std::int64_t> days;
  if (!has_sign) {
    days = parse_date(date);
  } else if (const auto in_leap_year = parse_date("2000" + std::string(date.substr(year_end)))) {
    CivilDate civil = civil_from_days(*in_leap_year);
    civil.year = std::stoll(std::string(date.substr(0, year_end)));
    if (civil.year < 0 || civil.year > 9999) days = days_from_civil(civil);
  }
  if (days) text.remove_prefix(date.size());
  return days;
}

}  // namespace

CivilDate civil_from_days(std::int64_t days) {
  const std::int64_t era = floor_divide(days, kDaysPerEra);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days - (era * kDaysPerEra)))};
  return {static_cast<int>(date.year()) + (era * kYearsPerEra), static_cast<unsigned>(date.month()),
          static_cast<unsigned>(date.day())};
}

std::optional<std::int64_t> days_from_civil(const CivilDate& date) {
  if (date.month > 12 || date.day > 31) return std::nullopt;
  const std::int64_t era = date.year / kYearsPerEra;
  const std::chrono::year_month_day within{std::chrono::year(static_cast<int>(date.year - (era * kYearsPerEra))),
                                           std::chrono::month(date.month), std::chrono::day(date.day)};
  if (!within.ok()) return std::nullopt;
  return std::chrono::sys_days(within).time_since_epoch().count() + (era * kDaysPerEra);
}

Moment moment_of(std::int64_t value, const Type& type) {
  if (type.kind == Kind::date) return {value, 0};
  const std::int64_t ticks_per_day = kSecondsPerDay * static_cast<std::int64_t>(power_of_ten(type.scale));
  const std::int64_t ticks = ((value % ticks_per_day) + ticks_per_day) % ticks_per_day;
  return {floor_divide(value, ticks_per_day),
          ticks * static_cast<std::int64_t>(power_of_ten(kNanoseconds - type.scale))};
}

std::optional<std::int64_t> moment_value(Moment moment, const Type& type, Rounding rounding) {
  Int128 nanos = (Int128{moment.days} * kNanosPerDay) + moment.nanos;
  if (type.kind == Kind::time) nanos -= floor_divide<Int128>(nanos, kNanosPerDay) * kNanosPerDay;
  const Int128 unit = type.kind == Kind::date ? kNanosPerDay : power_of_ten(kNanoseconds - type.scale);
  const Int128 value = floor_divide(nanos, unit);
  if (rounding == Rounding::forbid && value * unit != nanos) return std::nullopt;
  const bool in_range =
      type.kind == Kind::date ? value == static_cast<std::int32_t>(value) : value == static_cast<std::int64_t>(value);
  return in_range ? std::optional(static_cast<std::int64_t>(value)) : std::nullopt;
}

std::int64_t detail::days_of_date(std::string_view text) {
  if (text.size() != 10) return kNoDate;
  // "YYYY-MM-" in one word, the first byte lowest. Less the pattern, a digit is at most 9 and a dash is 0.
  constexpr std::uint64_t kPattern = 0x2D30302D30303030;
  constexpr std::uint64_t kUpToHighBit = 0x7F76767F76767676;
  constexpr std::uint64_t kHighBits = 0x8080808080808080;
  std::uint64_t digits = 0;
  std::memcpy(&digits, text.data(), sizeof digits);
  digits ^= kPattern;
  if (((digits | (digits + kUpToHighBit)) & kHighBits) != 0 || !is_digit(text[8]) || !is_digit(text[9])) return kNoDate;
  const std::uint64_t pairs = (digits * 10) + (digits >> 8U);
  const auto pair_at = [&](unsigned byte) { return static_cast<unsigned>(pairs >> (8 * byte)) & 0xFFU; };
  const unsigned year = (pair_at(0) * 100) + pair_at(2);
  const unsigned month = pair_at(5);
  const auto day = static_cast<unsigned>(((text[8] - '0') * 10) + (text[9] - '0'));
  // The library is slow to test a date and to count its days, so it is asked ahead for the usual months.
  constexpr unsigned kFirstYear = 1900;
  static constexpr auto kMonthStarts = [] {
    std::array<std::int32_t, (200 * 12) + 1> starts{};
    for (auto first = std::chrono::year(kFirstYear) / 1 / 1; std::int32_t& start : starts) {
      start = static_cast<std::int32_t>(std::chrono::sys_days(first).time_since_epoch().count());
      first += std::chrono::months(1);
    }
    return starts;
  }();
  const std::size_t index = ((year - kFirstYear) * 12) + month - 1;
  if (month - 1 >= 12 || day == 0) return kNoDate;
  if (index + 1 >= kMonthStarts.size()) return days_from_civil({year, month, day}).value_or(kNoDate);
  const std::int64_t days = std::int64_t{kMonthStarts[index]} + day - 1;
  return days < kMonthStarts[index + 1] ? days : kNoDate;
}

std::optional<ParsedMoment> parse_iso_moment(std::string_view text) {
  text = trim(text);
  const auto days = take_iso_date(text);
  ParsedMoment parsed{.moment = {.days = days.value_or(0)}, .has_date = days.has_value()};
  IsoReader reader(text);
  if (days && reader.at_end()) return parsed;
  if (days && !reader.accept("Tt ")) return std::nullopt;
  const auto nanos = reader.time_of_day();
  parsed.has_offset = !reader.at_end();
  const auto offset = parsed.has_offset ? reader.offset_nanos() : 0;
  if (!nanos || !offset || !reader.at_end()) return std::nullopt;
  parsed.moment.nanos = *nanos - *offset;
  return parsed;
}

}  // namespace treefold
