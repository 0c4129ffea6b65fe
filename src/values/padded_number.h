// The readers' quickest way to a number: all its digits at once, with no branch on how many there are.
#pragma once

#include "values/number.h"

namespace treefold {

// As `parse_usual_number`, for a text in padded memory.
[[gnu::always_inline]] inline bool parse_padded_number(std::string_view text, int scale, char point,
                                                       std::int64_t& digits) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  constexpr int kWordDigits = sizeof(std::uint64_t);
  const bool negative = text.starts_with('-');
  const char* const first = text.data() + (negative ? 1 : 0);
  const std::size_t size = text.size() - (negative ? 1 : 0);
  if (size - 1 >= kWordDigits || scale > kNarrowPrecision - kWordDigits) {
    return parse_usual_number(text, scale, point, digits);
  }
  // A digit's value in each byte, with the last in the highest.
  std::uint64_t word = 0;
  std::memcpy(&word, first, sizeof word);
  word = (word ^ (kEachByte * '0')) << ((sizeof word - size) * 8);
  const std::uint64_t others = (word | (word + (kEachByte * (0x80 - 10)))) & (kEachByte * 0x80);
  std::size_t whole = size;
  int places = 0;
  if (others != 0) {
    places = std::countl_zero(others) / 8;
    whole -= static_cast<std::size_t>(places) + 1;
    if (!std::has_single_bit(others) || first[whole] != point || whole == 0 || places == 0 || places > scale) {
      return false;
    }
    const std::uint64_t before_point = (others >> 7U) - 1;
    word = ((word & before_point) << 8U) | (word & ~((others << 1U) - 1));
  }
  if (*first == '0' && whole > 1) return false;
  word = ((word * 10) + (word >> 8U)) & 0x00FF00FF00FF00FF;
  word = ((word * 100) + (word >> 16U)) & 0x0000FFFF0000FFFF;
  word = ((word * 10000) + (word >> 32U)) & 0xFFFFFFFF;
  const auto magnitude = static_cast<std::int64_t>(word) * static_cast<std::int64_t>(power_of_ten(scale - places));
  digits = negative ? -magnitude : magnitude;
  return true;
}

}  // namespace treefold
