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
char* write_short_decimal(char* out, std::uint64_t magnitude, int scale) {
  const std::uint64_t digits = detail::spread_digits(magnitude);
  const auto whole_bits = static_cast<unsigned>(8 - scale) * 8;
  const unsigned zeros = static_cast<unsigned>(std::countr_zero(digits | (std::uint64_t{1} << (whole_bits - 8)))) / 8;
  const std::uint64_t whole = (digits | detail::kAsciiZeros) >> (zeros * 8);
  const std::uint64_t fraction = (digits | detail::kAsciiZeros) >> whole_bits;
  std::memcpy(out, &whole, sizeof whole);
  out += (whole_bits / 8) - zeros;
  *out++ = '.';
  std::memcpy(out, &fraction, sizeof fraction);
  return out + scale;
}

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
  const bool few_places = scale > 0 && scale < 8;
  if (few_places && magnitude < detail::kEightDigits) {
    out = write_short_decimal(out, static_cast<std::uint64_t>(magnitude), scale);
  } else if (few_places && magnitude == static_cast<std::int64_t>(magnitude)) {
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

char* write_double(char* out, double value) {
  if (std::isnan(value)) return write_text(out, "NaN");
  if (std::isinf(value)) return write_text(out, value < 0 ? "-Infinity" : "Infinity");
  return fmt::format_to(out, FMT_COMPILE("{}"), value);
}

char* write_date(char* out, std::int64_t days) {
  using namespace std::chrono;
  const sys_days day{duration<std::int64_t, sys_days::period>(days)};
  if (day < sys_days(year(0) / 1 / 1) || day > sys_days(year(9999) / 12 / 31)) {
    const CivilDate far = civil_from_days(days);
    return fmt::format_to(out, FMT_COMPILE("{:+05}-{:02}-{:02}"), far.year, far.month, far.day);
  }
  const year_month_day date(day);
  const std::uint64_t digits =
      detail::spread_digits((static_cast<unsigned>(static_cast<int>(date.year())) * 10000) +
                            (static_cast<unsigned>(date.month()) * 100) + static_cast<unsigned>(date.day())) |
      detail::kAsciiZeros;
  // YYYY-MM- and DD are put together in registers: bytes that are stored one by one are slow to load as a word.
  constexpr std::uint64_t kDashes = 0x2D00002D00000000;
  const std::uint64_t start = (digits & 0xFFFFFFFF) | ((digits & 0xFFFF00000000) << 8U) | kDashes;
  const auto end = static_cast<std::uint16_t>(digits >> 48U);
  std::memcpy(out, &start, sizeof start);
  std::memcpy(out + sizeof start, &end, sizeof end);
  return out + sizeof start + sizeof end;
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
