#include "formats/typed/floats.h"

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>

#include "values/print.h"

namespace treefold {
namespace {

// Those that a double holds exactly.
constexpr auto kExactPowersOfTen = [] {
  std::array<double, 23> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

double by_printing(float value) {
  std::array<char, kLongestScalar> text{};
  const char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
  double read = 0;
  std::from_chars(text.data(), end, read);
  return read;
}

}  // namespace

// Of several roundings, the shortest that gives the same float again. That is several times as quick as printing it.
double float_as_double(float value) {
  // The shortest has 5 or 6 digits, of which only one decimal can be this float, and the longest has at least 9.
  constexpr int kFirstDigits = 5;
  constexpr int kTries = 5;
  // A sum with this has no fraction left.
  constexpr double kRounder = 0x1.8p52;
  if (value == 0) return value;
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const int binary_exponent = static_cast<int>((bits >> 23U) & 0xFFU) - 127;
  const int decimal_exponent = (binary_exponent * 1233) >> 12;  // times log10(2), so perhaps one too low
  const int first = kFirstDigits - 1 - decimal_exponent;
  if (first < 0 || first + kTries > std::ssize(kExactPowersOfTen)) return by_printing(value);
  double shortest = 0;
  for (int places = first + kTries; places-- > first;) {
    const double unit = kExactPowersOfTen[static_cast<std::size_t>(places)];
    const double rounded = (((value * unit) + kRounder) - kRounder) / unit;
    shortest = static_cast<float>(rounded) == value ? rounded : shortest;
  }
  return shortest;
}

}  // namespace treefold
