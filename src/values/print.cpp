#include "values/print.h"

#include <fmt/compile.h>
#include <openssl/evp.h>

#include <cmath>

#include "base/errors.h"
#include "base/strings.h"
#include "values/calendar.h"
#include "values/gather.h"
#include "values/json/cursor.h"
#include "values/json/encoder.h"

namespace treefold {
namespace {

char* write_text(char* out, std::string_view text) { return std::ranges::copy(text, out).out; }

// The last `count` of the eight digits of `value`.
char* write_padded(char* out, std::uint64_t value, int count) {
  const std::uint64_t text =
      (detail::spread_digits(value) | detail::kAsciiZeros) >> static_cast<unsigned>((8 - count) * 8);
  std::memcpy(out, &text, sizeof text);
  return out + count;
}

char* write_long_decimal(char* out, Int128 magnitude, int scale) {
  if (scale == 0) return fmt::format_to(out, FMT_COMPILE("{}"), magnitude);
  return fmt::format_to(out, FMT_COMPILE("{}.{:0{}}"), magnitude / power_of_ten(scale), magnitude % power_of_ten(scale),
                        scale);
}

// Below 10^8 and with at most 7 places: one conversion gives all the digits, and the point goes between them.
char* write_short_decimal(char* out, std::uint64_t magnitude, int scale, Zeros trailing_zeros) {
  const std::uint64_t digits = detail::spread_digits(magnitude);
  const auto whole_bits = static_cast<unsigned>(8 - scale) * 8;
  const unsigned zeros = static_cast<unsigned>(std::countr_zero(digits | (std::uint64_t{1} << (whole_bits - 8)))) / 8;
  const std::uint64_t whole = (digits | detail::kAsciiZeros) >> (zeros * 8);
  const std::uint64_t fraction = (digits | detail::kAsciiZeros) >> whole_bits;
  std::memcpy(out, &whole, sizeof whole);
  out += (whole_bits / 8) - zeros;
  *out = '.';
  std::memcpy(out + 1, &fraction, sizeof fraction);
  if (trailing_zeros == Zeros::keep) return out + 1 + scale;
  // Shifted up by a byte, the fraction's highest byte counts the point too.
  const std::uint64_t with_point = (digits >> whole_bits) << 8U;
  return out + ((std::bit_width(with_point | 1U) + 7) / 8) - (with_point == 0 ? 1 : 0);
}

[[gnu::noinline]] char* write_any_decimal(char* out, Int128 magnitude, int scale, Zeros trailing_zeros) {
  if (scale > 0 && scale < 8 && magnitude == static_cast<std::int64_t>(magnitude)) {
    const auto unit = static_cast<std::int64_t>(power_of_ten(scale));
    out = write_text(write_integer(out, static_cast<std::int64_t>(magnitude) / unit), ".");
    out = write_padded(out, static_cast<std::uint64_t>(static_cast<std::int64_t>(magnitude) % unit), scale);
  } else {
    out = write_long_decimal(out, magnitude, scale);
  }
  if (trailing_zeros == Zeros::keep || scale == 0) return out;
  while (out[-1] == '0') --out;
  return out[-1] == '.' ? out - 1 : out;
}

[[gnu::noinline]] char* write_any_date(char* out, std::int64_t days) {
  const CivilDate date = civil_from_days(days);
  if (date.year < 0 || date.year > 9999)
    return fmt::format_to(out, FMT_COMPILE("{:+05}-{:02}-{:02}"), date.year, date.month, date.day);
  out = write_text(write_padded(out, static_cast<std::uint64_t>(date.year), 4), "-");
  out = write_text(write_padded(out, date.month, 2), "-");
  return write_padded(out, date.day, 2);
}

// From March 1900 to February 2100 every fourth year is a leap year. Counted from March, the leap day comes last.
struct NearDates {
  static constexpr std::chrono::sys_days kFirst = std::chrono::year(1900) / 3 / 1;
  static constexpr std::chrono::sys_days kEnd = std::chrono::year(2100) / 3 / 1;
  static constexpr unsigned kDaysInFourYears = 1461;
  static constexpr unsigned kNewYearsDay = 306;

  constexpr NearDates() {
    const auto digit = [](unsigned number) { return static_cast<char>('0' + (number % 10)); };
    for (unsigned year = 1900; auto& text : years) {
      text = {digit(year / 1000), digit(year / 100), digit(year / 10), digit(year)};
      ++year;
    }
    for (std::chrono::sys_days next = std::chrono::year(1903) / 3 / 1; auto& text : days) {
      const std::chrono::year_month_day date(std::exchange(next, next + std::chrono::days(1)));
      const auto month = static_cast<unsigned>(date.month());
      const auto day = static_cast<unsigned>(date.day());
      text = {'-', digit(month / 10), digit(month), '-', digit(day / 10), digit(day)};
    }
  }

  std::array<std::array<char, 4>, 201> years{};
  std::array<std::array<char, 8>, 366> days{};
};

char* write_time(char* out, std::int64_t nanos) {
  const std::int64_t seconds = nanos / kNanosPerSecond;
  out = fmt::format_to(out, FMT_COMPILE("{:02}:{:02}:{:02}"), seconds / 3600, seconds / 60 % 60, seconds % 60);
  std::int64_t fraction = nanos % kNanosPerSecond;
  if (fraction == 0) return out;
  int places = kNanoseconds;
  for (; fraction % 1000 == 0; fraction /= 1000) places -= 3;
  return fmt::format_to(out, FMT_COMPILE(".{:0{}}"), fraction, places);
}

char* write_moment(char* out, std::int64_t value, const Type& type) {
  const Moment moment = moment_of(value, type);
  if (type.kind == Kind::time) return write_time(out, (moment.days * kNanosPerDay) + moment.nanos);
  out = write_date(out, moment.days);
  *out++ = 'T';
  out = write_time(out, moment.nanos);
  return type.kind == Kind::timestamptz ? write_text(out, "Z") : out;
}

}  // namespace

char* detail::write_long_integer(char* out, std::int64_t value) {
  *out = '-';
  out += value < 0 ? 1 : 0;
  const std::uint64_t magnitude = value < 0 ? -static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
  if (magnitude < kEightDigits) return write_integer(out, static_cast<std::int64_t>(magnitude));
  return write_padded(write_integer(out, static_cast<std::int64_t>(magnitude / kEightDigits)), magnitude % kEightDigits,
                      8);
}

char* write_decimal(char* out, Int128 digits, int scale, Zeros trailing_zeros) {
  *out = '-';
  out += digits < 0 ? 1 : 0;
  const Int128 magnitude = digits < 0 ? -digits : digits;
  if (scale > 0 && scale < 8 && magnitude < detail::kEightDigits)
    return write_short_decimal(out, static_cast<std::uint64_t>(magnitude), scale, trailing_zeros);
  return write_any_decimal(out, magnitude, scale, trailing_zeros);
}

char* write_double(char* out, double value) {
  if (std::isnan(value)) return write_text(out, "NaN");
  if (std::isinf(value)) return write_text(out, value < 0 ? "-Infinity" : "Infinity");
  return fmt::format_to(out, FMT_COMPILE("{}"), value);
}

char* write_date(char* out, std::int64_t days) {
  static constexpr NearDates kNear;
  constexpr std::int64_t kFirst = NearDates::kFirst.time_since_epoch().count();
  if (days < kFirst || days >= NearDates::kEnd.time_since_epoch().count()) return write_any_date(out, days);
  const unsigned quarter_days = (4 * static_cast<unsigned>(days - kFirst)) + 3;
  const unsigned day = quarter_days % NearDates::kDaysInFourYears / 4;
  const unsigned year = (quarter_days / NearDates::kDaysInFourYears) + (day >= NearDates::kNewYearsDay ? 1 : 0);
  std::memcpy(out, &kNear.years[year], sizeof kNear.years[year]);
  std::memcpy(out + sizeof kNear.years[year], &kNear.days[day], sizeof kNear.days[day]);
  return out + std::size("YYYY-MM-DD") - 1;
}

char* write_scalar(char* out, const Column& column, std::size_t row, Zeros trailing_zeros) {
  const Type& type = *column.type;
  switch (type.kind) {
    case Kind::boolean:
      return write_text(out, column.at<bool>(row) ? "true" : "false");
    case Kind::integer:
      return write_integer(out, column.at<std::int64_t>(row));
    case Kind::decimal:
      return write_decimal(out, column.digits(row), type.scale, trailing_zeros);
    case Kind::real:
      return write_double(out, column.at<double>(row));
    case Kind::date:
      return write_date(out, column.at<std::int64_t>(row));
    default:
      return write_moment(out, column.at<std::int64_t>(row), type);
  }
}

std::string encode_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  return text;
}

std::string decode_base64(std::string_view text) {
  text = trim(text);
  std::string bytes(text.size() / 4 * 3, '\0');
  const std::size_t padding = text.size() - std::min(text.find('='), text.size());
  if (text.size() % 4 != 0 || padding > 2 || (padding != 0 && !text.ends_with('=')) ||
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size())) < 0) {
    throw BadValue(fmt::format("{} is not base64", excerpt(text)));
  }
  bytes.resize(bytes.size() - padding);
  return bytes;
}

std::string value_text(const Column& column, std::size_t row) {
  const Type& type = *column.type;
  if (type.is_nested()) return std::string(encode_json(slice(column, row, row + 1)).text(0));
  if (type.kind == Kind::binary) return encode_base64(column.text(row));
  if (type.kind == Kind::json && column.text(row).starts_with('"'))
    return std::string(parse_json(column.text(row)).string());
  if (type.layout() == Layout::bytes) return std::string(column.text(row));
  std::array<char, kLongestScalar> text{};
  return {text.data(), write_scalar(text.data(), column, row, Zeros::keep)};
}

std::string show_value(const Column& column, std::size_t row) {
  if (column.is_missing(row)) return "null";
  const bool bare = column.type->is_number() || column.type->kind == Kind::boolean;
  return bare ? value_text(column, row) : excerpt(value_text(column, row));
}

}  // namespace treefold
