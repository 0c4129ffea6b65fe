// Dates in a format such as 'DD.MM.YYYY HH24:MI', and the parts of a date by the same letters.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/vec.h"
#include "values/calendar.h"

namespace treefold {

enum class Part : std::uint8_t { year, quarter, month, day, hour, minute, second, milli, micro, nano };

// A part as the date functions name it.
struct DatePart {
  // Throws BadValue.
  explicit DatePart(std::string_view name);

  // The length of a day or of a shorter part.
  [[nodiscard]] std::int64_t nanos() const;
  // The length of a month or of a longer part, and 0 for the others.
  [[nodiscard]] std::int64_t months() const;

  Part part;
};

// Milliseconds, microseconds and nanoseconds are those of the second.
std::int64_t part_of(Moment moment, Part part);

class DateFormat {
 public:
  // Throws BadValue.
  explicit DateFormat(std::string_view format);

  [[nodiscard]] const std::string& text() const { return text_; }
  // The finest part that it names.
  [[nodiscard]] Part finest_part() const;
  // As in HH:mm, which is hours and minutes in Java.
  [[nodiscard]] bool has_month_for_minutes() const;

  void write(Bytes& out, Moment moment) const;
  // Empty unless all of the text fits, and all that it says is true of one moment. Parts that the format leaves out
  // are those of 1970-01-01T00:00:00.
  [[nodiscard]] std::optional<Moment> read(std::string_view text) const;

  struct Code;

 private:
  struct Item {
    const Code* code = nullptr;  // null for plain text
    std::string text;
  };

  std::string text_;
  std::vector<Item> items_;
};

Diagnostic month_for_minutes_warning(const DateFormat& format, const Span& span);

}  // namespace treefold
