// Dates as people write them: 31.12.2020, 12/31/2020, 2020/12/31, 20201231, 31 Dec 2020 and December 31st, 2020, each
// with or without a time such as 17:30 or 5:30:00 PM. The year has four digits.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "values/calendar.h"

namespace treefold {

enum class DateOrder : std::uint8_t { day_first, month_first };

struct SpelledDate {
  CivilDate date;  // with the day first, where both orders give one
  // Where day and month are two numbers before the year, and differ: the one order that gives a date.
  std::optional<DateOrder> shown_order;
  bool could_swap = false;  // both orders give a date, and not the same
  std::string_view time;    // as it is written

  // Appends it in ISO 8601. `order` counts only where day and month could swap.
  void write_iso(std::string& out, DateOrder order) const;
};

std::optional<SpelledDate> parse_spelled_date(std::string_view text);
// Whether it is such a date, and its year does not come first.
bool is_date_that_sorts_badly(std::string_view text);

}  // namespace treefold
