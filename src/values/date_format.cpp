#include "values/date_format.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "values/print.h"

namespace treefold {

struct DateFormat::Code {
  // What the code shows of its part.
  enum class Shows : std::uint8_t {
    all,
    year_of_century,
    day_of_year,
    weekday,
    clock_hour,
    half_day,
    nearest_year,
    julian_day,
    week,
    second_of_day
  };

  std::string_view letters;
  Part part;
  std::size_t width;  // in digits, or in letters of the name; 0 for a whole name
  Shows shows = Shows::all;
  std::span<const std::string_view> names;  // of the values from 1
};

namespace {

using Code = DateFormat::Code;
using Shows = Code::Shows;

constexpr auto kWeekdays =
    std::to_array<std::string_view>({"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"});
constexpr auto kHalves = std::to_array<std::string_view>({"AM", "PM"});

// A code comes before those that it starts with.
constexpr auto kCodes = std::to_array<Code>({
    {"YYYY", Part::year, 4},
    {"YY", Part::year, 2, Shows::year_of_century},
    {"RR", Part::year, 2, Shows::nearest_year},
    {"Q", Part::quarter, 1},
    {"WW", Part::day, 2, Shows::week},
    {"J", Part::day, 7, Shows::julian_day},
    {"MONTH", Part::month, 0, Shows::all, kMonths},
    {"MON", Part::month, 3, Shows::all, kMonths},
    {"MM", Part::month, 2},
    {"DDD", Part::day, 3, Shows::day_of_year},
    {"DD", Part::day, 2},
    {"DAY", Part::day, 0, Shows::weekday, kWeekdays},
    {"DY", Part::day, 3, Shows::weekday, kWeekdays},
    {"D", Part::day, 1, Shows::weekday},
    {"HH24", Part::hour, 2},
    {"HH12", Part::hour, 2, Shows::clock_hour},
    {"HH", Part::hour, 2, Shows::clock_hour},
    {"AM", Part::hour, 0, Shows::half_day, kHalves},
    {"PM", Part::hour, 0, Shows::half_day, kHalves},
    {"MI", Part::minute, 2},
    {"SSSSS", Part::second, 5, Shows::second_of_day},
    {"SS", Part::second, 2},
    {"MS", Part::milli, 3},
    {"US", Part::micro, 6},
    {"NS", Part::nano, 9},
});

constexpr auto kPartWords = std::to_array<std::pair<std::string_view, Part>>({{"Y", Part::year},
                                                                              {"YYY", Part::year},
                                                                              {"YEAR", Part::year},
                                                                              {"QUARTER", Part::quarter},
                                                                              {"HOUR", Part::hour},
                                                                              {"MINUTE", Part::minute},
                                                                              {"SECOND", Part::second}});

constexpr std::int64_t kCentury = 2000;  // of two-digit years
constexpr std::int64_t kJulianDayOfEpoch = 2'440'588;

std::int64_t nanos_in(Part part) {
  constexpr auto kLengths = std::to_array<std::int64_t>(
      {kNanosPerDay, 3600 * kNanosPerSecond, 60 * kNanosPerSecond, kNanosPerSecond, 1'000'000, 1000, 1});
  return kLengths[static_cast<std::size_t>(part) - static_cast<std::size_t>(Part::day)];
}

Part part_named(std::string_view name) {
  const std::string letters = ascii_upper(name);
  for (const auto& [word, part] : kPartWords) {
    if (word == letters) return part;
  }
  const auto* code = std::ranges::find(kCodes, letters, &Code::letters);
  if (code != kCodes.end() && code->shows < Shows::half_day) return code->part;
  throw BadValue(fmt::format("{} is not a part of a date", excerpt(name)),
                 "the parts are YYYY, Q, MM, DD, HH24, MI, SS, MS, US and NS");
}

// A day or a longer part.
std::int64_t part_of_date(const CivilDate& date, Part part) {
  if (part == Part::year) return date.year;
  if (part == Part::quarter) return (date.month + 2) / 3;
  return part == Part::month ? date.month : date.day;
}

// `date` is the moment's.
std::int64_t shown_value(const Code& code, Moment moment, const CivilDate& date) {
  constexpr std::int64_t kThursday = 4;  // 1970-01-01
  const std::int64_t value = code.part > Part::day ? part_of(moment, code.part) : part_of_date(date, code.part);
  const auto day_of_year = [&] { return moment.days - *days_from_civil({date.year, 1, 1}) + 1; };
  switch (code.shows) {
    case Shows::julian_day:
      return moment.days + kJulianDayOfEpoch;
    case Shows::week:
      return (day_of_year() + 6) / 7;
    case Shows::second_of_day:
      return moment.nanos / kNanosPerSecond;
    case Shows::nearest_year:
    case Shows::year_of_century:
      return std::abs(value) % 100;
    case Shows::day_of_year:
      return day_of_year();
    case Shows::weekday:
      return (((moment.days % 7) + 7 + kThursday) % 7) + 1;
    case Shows::clock_hour:
      return ((value + 11) % 12) + 1;
    case Shows::half_day:
      return (value / 12) + 1;
    default:
      return value;
  }
}

std::string_view name_of(const Code& code, std::size_t index) {
  return code.names[index].substr(0, code.width == 0 ? std::string_view::npos : code.width);
}

char* write_with_width(char* out, std::int64_t value, std::size_t width) {
  if (value < 0) return fmt::format_to(out, "{:0{}}", value, width);
  for (; width > 1 && value < power_of_ten(static_cast<int>(width) - 1); --width) *out++ = '0';
  return write_integer(out, value);
}

bool take_word(std::string_view& text, std::string_view word) {
  const auto alike = [](char a, char b) { return a == b || (is_letter(a) && (a ^ b) == ' '); };
  const bool found = std::ranges::equal(text.substr(0, word.size()), word, alike);
  if (found) text.remove_prefix(word.size());
  return found;
}

std::optional<std::int64_t> take_value(std::string_view& text, const Code& code) {
  for (std::size_t i = 0; i < code.names.size(); ++i) {
    if (take_word(text, name_of(code, i))) return i + 1;
  }
  std::int64_t value = 0;
  std::size_t digits = 0;
  for (; code.names.empty() && digits < std::min(code.width, text.size()) && is_digit(text[digits]); ++digits) {
    value = (value * 10) + (text[digits] - '0');
  }
  if (digits == 0 || (code.part == Part::year && digits < code.width)) return std::nullopt;
  text.remove_prefix(digits);
  // After the second, digits are a fraction: .5 is 500 milliseconds.
  return code.part > Part::second
             ? value * static_cast<std::int64_t>(power_of_ten(static_cast<int>(code.width - digits)))
             : value;
}

// Gathers what the codes of a text say.
class Reading {
 public:
  void add(const Code& code, std::int64_t value) {
    if (code.shows == Shows::all) parts_[static_cast<std::size_t>(code.part)] = value;
    if (code.shows == Shows::year_of_century) parts_[static_cast<std::size_t>(Part::year)] = kCentury + value;
    if (code.shows == Shows::day_of_year) day_of_year_ = value;
    if (code.shows == Shows::nearest_year)
      parts_[static_cast<std::size_t>(Part::year)] = kCentury + value - (value < 50 ? 0 : 100);
    if (code.shows == Shows::julian_day) days_ = value - kJulianDayOfEpoch;
    if (code.shows == Shows::week) week_ = value;
    if (code.shows == Shows::second_of_day) second_of_day_ = value;
    if (code.shows == Shows::clock_hour) clock_hour_ = value;
    if (code.shows == Shows::half_day) half_day_ = value;
  }

  [[nodiscard]] std::optional<Moment> moment() const {
    const std::int64_t year = get(Part::year, 1970);
    const std::int64_t month = get(Part::month, (get(Part::quarter, 1) * 3) - 2);
    const auto days = days_from_civil(
        day_of_year_ ? CivilDate{year, 1, 1}
                     : CivilDate{year, static_cast<unsigned>(month), static_cast<unsigned>(get(Part::day, 1))});
    const std::int64_t hour = half_day_ ? (clock_hour_ % 12) + ((*half_day_ - 1) * 12) : clock_hour_;
    std::int64_t nanos = get(Part::hour, hour) * nanos_in(Part::hour);
    for (const Part part : {Part::minute, Part::second, Part::milli, Part::micro, Part::nano}) {
      nanos += get(part, 0) * nanos_in(part);
    }
    if (second_of_day_) nanos = (*second_of_day_ * kNanosPerSecond) + (nanos % kNanosPerSecond);
    if (!days || nanos >= kNanosPerDay) return std::nullopt;
    const bool has_only_week = get(Part::month, 0) == 0 && get(Part::day, 0) == 0;
    return Moment{days_.value_or(*days + day_of_year_.value_or(has_only_week ? (week_ * 7) - 6 : 1) - 1), nanos};
  }

 private:
  [[nodiscard]] std::int64_t get(Part part, std::int64_t otherwise) const {
    return parts_[static_cast<std::size_t>(part)].value_or(otherwise);
  }

  std::array<std::optional<std::int64_t>, static_cast<std::size_t>(Part::nano) + 1> parts_;
  std::optional<std::int64_t> day_of_year_;
  std::optional<std::int64_t> half_day_;
  std::optional<std::int64_t> days_;
  std::optional<std::int64_t> second_of_day_;
  std::int64_t week_ = 1;
  std::int64_t clock_hour_ = 0;
};

}  // namespace

DatePart::DatePart(std::string_view name) : part(part_named(name)) {}

std::int64_t DatePart::nanos() const { return nanos_in(part); }

std::int64_t DatePart::months() const {
  constexpr auto kLengths = std::to_array<std::int64_t>({12, 3, 1});
  return part < Part::day ? kLengths[static_cast<std::size_t>(part)] : 0;
}

std::int64_t part_of(Moment moment, Part part) {
  if (part <= Part::day) return part_of_date(civil_from_days(moment.days), part);
  const Part whole = std::min(static_cast<Part>(static_cast<int>(part) - 1), Part::second);
  return moment.nanos % nanos_in(whole) / nanos_in(part);
}

DateFormat::DateFormat(std::string_view format) : text_(format) {
  for (std::string_view rest = format; !rest.empty();) {
    const auto* code = std::ranges::find_if(kCodes, [&](const Code& it) { return take_word(rest, it.letters); });
    if (code != kCodes.end()) {
      items_.push_back({.code = code});
      continue;
    }
    const char first = rest.front();
    const std::size_t end = first == '"' ? rest.find('"', 1) : 0;
    if (end == std::string_view::npos || (is_letter(first) && first != 'T' && first != 'Z')) {
      throw BadValue(fmt::format("the date format {} has no code at {}", excerpt(format), excerpt(rest)),
                     "the codes are YYYY YY RR Q MM MON MONTH WW DD DDD D DY DAY J HH24 HH12 AM MI SS SSSSS MS US NS; "
                     "other letters stand in double quotes");
    }
    items_.push_back({.text = std::string(first == '"' ? rest.substr(1, end - 1) : rest.substr(0, 1))});
    rest.remove_prefix(end + 1);
  }
}

Part DateFormat::finest_part() const {
  Part finest = Part::year;
  for (const Item& item : items_) {
    if (item.code != nullptr) finest = std::max(finest, item.code->part);
  }
  return finest;
}

bool DateFormat::has_month_for_minutes() const {
  const auto is_part = [&](std::size_t item, Part part) {
    return item < items_.size() && items_[item].code != nullptr && items_[item].code->part == part;
  };
  const auto is_plain = [&](std::size_t item) { return item < items_.size() && items_[item].code == nullptr; };
  bool found = false;
  for (std::size_t i = 0; i < items_.size(); ++i) {
    if (is_part(i, Part::minute)) return false;
    if (!is_part(i, Part::month) || !items_[i].code->names.empty()) continue;
    found |= is_part(is_plain(i - 1) && items_[i - 1].text != " " ? i - 2 : i - 1, Part::hour) ||
             is_part(is_plain(i + 1) ? i + 2 : i + 1, Part::second);
  }
  return found;
}

void DateFormat::write(Bytes& out, Moment moment) const {
  const CivilDate date = civil_from_days(moment.days);
  for (const auto& [code, text] : items_) {
    if (code == nullptr) {
      append(out, text);
    } else if (code->names.empty()) {
      out.end_at(write_with_width(out.room(kLongestScalar), shown_value(*code, moment, date), code->width));
    } else {
      append(out, name_of(*code, static_cast<std::size_t>(shown_value(*code, moment, date) - 1)));
    }
  }
}

std::optional<Moment> DateFormat::read(std::string_view text) const {
  // Calls `use(code, value)` for each code, and says whether the text fits and `use` agreed each time.
  const auto scan = [&](const auto& use) {
    std::string_view rest = trim(text);
    for (const Item& item : items_) {
      if (item.code == nullptr) {
        if (!take_word(rest, item.text)) return false;
      } else if (const auto value = take_value(rest, *item.code); !value || !use(*item.code, *value)) {
        return false;
      }
    }
    return rest.empty();
  };
  Reading reading;
  const auto gather = [&](const Code& code, std::int64_t value) {
    reading.add(code, value);
    return true;
  };
  const auto moment = scan(gather) ? reading.moment() : std::nullopt;
  if (!moment) return std::nullopt;
  const CivilDate date = civil_from_days(moment->days);
  // The second pass catches minute 61, a wrong weekday, and a code that comes twice with two values.
  const auto agrees = [&](const Code& code, std::int64_t value) { return shown_value(code, *moment, date) == value; };
  return scan(agrees) ? moment : std::nullopt;
}

Diagnostic month_for_minutes_warning(const DateFormat& format, const Span& span) {
  return warning("date-code", span, fmt::format("{} has the month where minutes would stand", excerpt(format.text())),
                 "MM is the month in any letter case; write MI for minutes, and HH24 for hours from 0 to 23");
}

}  // namespace treefold
