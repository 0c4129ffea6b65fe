// Numbers, to and from text, without losing a digit.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "values/column.h"

namespace treefold {

inline constexpr auto kPowersOfTen = [] {
  std::array<Int128, kMaxPrecision + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

inline Int128 power_of_ten(int exponent) { return kPowersOfTen[static_cast<std::size_t>(exponent)]; }

enum class NumberGrammar : std::uint8_t {
  json,
  cell,     // JSON's, and `.5`: no spelling that a number would fail to keep
  lenient,  // where a number was asked for: also spaces, `+`, leading zeros and `5.`
};

// A number as it was written.
struct Numeral {
  std::string_view whole;  // without leading zeros
  std::string_view fraction;
  int exponent = 0;
  bool negative = false;
  bool has_exponent = false;
};

std::optional<Numeral> scan_numeral(std::string_view text, NumberGrammar grammar, char point = '.');

enum class Rounding : std::uint8_t { forbid, half_away, toward_zero, down, up };

// The number times 10^scale. Empty if that passes 38 digits, or needs rounding that is forbidden.
std::optional<Int128> numeral_digits(const Numeral& numeral, int scale, Rounding rounding);
// Infinite if the number is too large.
double numeral_double(const Numeral& numeral);
// Whether a double keeps the number: printed with as many digits, at most 17, it gives the same ones.
bool double_holds(const Numeral& numeral);
// One spelling for all numerals of one value.
std::string canonical_numeral(const Numeral& numeral);
// Exactly, however many digits they have.
std::strong_ordering compare_numerals(const Numeral& a, const Numeral& b);
bool is_whole_numeral(const Numeral& numeral);
// `divisor` is above zero, and has at most 18 digits that count.
bool is_multiple_of(const Numeral& numeral, const Numeral& divisor);

// Moves the point of `digits` by `places` to the right. Empty as for `numeral_digits`.
std::optional<Int128> rescale(Int128 digits, int places, Rounding rounding);
// The digits of the shortest decimal that gives this double.
std::optional<Int128> double_digits(double value, int scale, Rounding rounding);
double decimal_to_double(Int128 digits, int scale);

// Whether an integer or a decimal type holds these digits.
inline bool fits(Int128 digits, const Type& type) {
  if (type.kind == Kind::integer) return digits == static_cast<std::int64_t>(digits);
  return digits < power_of_ten(type.precision) && digits > -power_of_ten(type.precision);
}

// The readers' quick way for the usual number: no exponent, and at most `scale` places and 18 digits once
// scaled. It says false for all else. Reads one byte past the text, which must not be a digit.
inline bool parse_usual_number(std::string_view text, int scale, char point, std::int64_t& digits) {
  const char* at = text.data();
  const char* const end = at + text.size();
  const bool negative = *at == '-';
  at += negative ? 1 : 0;
  std::uint64_t value = 0;
  const auto take_digits = [&] {
    const char* const start = at;
    for (unsigned digit = 0; (digit = static_cast<unsigned char>(*at) - unsigned{'0'}) <= 9; ++at) {
      value = (value * 10) + digit;
    }
    return at - start;
  };
  const char first = *at;
  const std::ptrdiff_t whole = take_digits();
  if (whole == 0 || whole + scale > kNarrowPrecision || (first == '0' && whole > 1)) return false;
  std::ptrdiff_t places = 0;
  if (at != end) {
    if (*at++ != point) return false;
    places = take_digits();
    if (at != end || places == 0 || places > scale) return false;
  }
  value *= static_cast<std::uint64_t>(power_of_ten(scale - static_cast<int>(places)));
  digits = negative ? -static_cast<std::int64_t>(value) : static_cast<std::int64_t>(value);
  return true;
}

}  // namespace treefold
