// Plain values as text. Each `write_` function may use `kLongestScalar` bytes at `out`, and gives the end of
// what it wrote.
#pragma once

#include <bit>
#include <cstring>
#include <string>

#include "values/column.h"

namespace treefold {

inline constexpr std::size_t kLongestScalar = 48;

namespace detail {

inline constexpr std::uint64_t kEightDigits = 100'000'000;
inline constexpr std::uint64_t kAsciiZeros = 0x3030303030303030;

// The eight digits of a number below 10^8, one a byte, the first in the lowest. It halves all lanes of a word
// at once, by multiplications that stand for the divisions by 100 and by 10.
inline std::uint64_t spread_digits(std::uint64_t value) {
  static_assert(std::endian::native == std::endian::little);
  const std::uint64_t fours = (value / 10000) | ((value % 10000) << 32U);
  const std::uint64_t hundreds = ((fours * 10486) >> 20U) & 0x0000007F0000007FU;
  const std::uint64_t twos = hundreds | ((fours - (hundreds * 100)) << 16U);
  const std::uint64_t tens = ((twos * 103) >> 10U) & 0x000F000F000F000FU;
  return tens | ((twos - (tens * 10)) << 8U);
}

char* write_long_integer(char* out, std::int64_t value);

}  // namespace detail

inline char* write_integer(char* out, std::int64_t value) {
  if (const auto small = static_cast<unsigned>(value); static_cast<std::uint64_t>(value) < 100) {
    const unsigned has_tens = small >= 10 ? 1 : 0;
    out[0] = static_cast<char>('0' + (small / 10));
    out[has_tens] = static_cast<char>('0' + (small % 10));
    return out + 1 + has_tens;
  }
  if (static_cast<std::uint64_t>(value) >= detail::kEightDigits) return detail::write_long_integer(out, value);
  const std::uint64_t digits = detail::spread_digits(static_cast<std::uint64_t>(value));
  const unsigned zeros = static_cast<unsigned>(std::countr_zero(digits | (std::uint64_t{1} << 56U))) / 8;
  const std::uint64_t text = (digits | detail::kAsciiZeros) >> (zeros * 8);
  std::memcpy(out, &text, sizeof text);
  return out + sizeof text - zeros;
}

enum class Zeros : std::uint8_t { keep, trim };

char* write_decimal(char* out, Int128 digits, int scale, Zeros trailing_zeros);
// The shortest text that reads back as the same double; also NaN, Infinity and -Infinity.
char* write_double(char* out, double value);
char* write_date(char* out, std::int64_t days);
// A boolean, number, date, time or timestamp, which must be present.
char* write_scalar(char* out, const Column& column, std::size_t row, Zeros trailing_zeros);

std::string encode_base64(std::string_view bytes);
// Throws BadValue.
std::string decode_base64(std::string_view text);

// A present value as a CSV cell holds it: text bare, binary in base64, and nested values as JSON.
std::string value_text(const Column& column, std::size_t row);
// Any value, for a message.
std::string show_value(const Column& column, std::size_t row);

}  // namespace treefold
