// Dates and times. A date is days since 1970-01-01, a time is ticks since midnight, and a timestamp is ticks
// since 1970-01-01T00:00:00 (UTC for `timestamptz`). A second has 10^scale ticks.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "values/number.h"

namespace treefold {

inline constexpr std::int64_t kSecondsPerDay = 86'400;
inline constexpr std::int64_t kNanosPerMicro = 1000;
inline constexpr std::int64_t kNanosPerMilli = 1'000'000;
inline constexpr std::int64_t kNanosPerSecond = 1'000'000'000;
inline constexpr std::int64_t kNanosPerDay = kSecondsPerDay * kNanosPerSecond;

inline constexpr auto kMonths =
    std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July", "August",
                                     "September", "October", "November", "December"});

struct CivilDate {
  std::int64_t year = 1970;
  unsigned month = 1;
  unsigned day = 1;
};

// A date, time or timestamp apart from its type.
struct Moment {
  std::int64_t days = 0;
  std::int64_t nanos = 0;  // since midnight
};

CivilDate civil_from_days(std::int64_t days);
// Empty for a day that the calendar lacks.
std::optional<std::int64_t> days_from_civil(const CivilDate& date);

Moment moment_of(std::int64_t value, const Type& type);
// `nanos` may lie outside the day. Empty if the type's range is too small, or if it has no place for a part of
// the moment and rounding is forbidden.
std::optional<std::int64_t> moment_value(Moment moment, const Type& type, Rounding rounding);

namespace detail {
inline constexpr std::int64_t kNoDate = std::numeric_limits<std::int64_t>::min();
// GCC returns an optional by way of memory, which takes longer than the parsing.
std::int64_t days_of_date(std::string_view text);
}  // namespace detail

// Exactly YYYY-MM-DD.
inline std::optional<std::int64_t> parse_date(std::string_view text) {
  const std::int64_t days = detail::days_of_date(text);
  return days == detail::kNoDate ? std::nullopt : std::optional(days);
}

struct ParsedMoment {
  Moment moment;  // in UTC where the text had an offset
  bool has_date = false;
  bool has_offset = false;
};

// An ISO 8601 date, time, or both. A space may stand for the T.
std::optional<ParsedMoment> parse_iso_moment(std::string_view text);

}  // namespace treefold
