// Keys of numbers, dates and booleans as one 64-bit code a row, which is equal and ordered as the keys are.
// Each key is a digit of the code, in a base as large as the range of its values.
#pragma once

#include <bit>
#include <cmath>
#include <optional>
#include <vector>

#include "ops/keys.h"

namespace treefold {

using UInt128 = unsigned __int128;
using Code = std::uint64_t;
inline constexpr Code kNoCode = ~Code{0};

// An unsigned number that is ordered as the value is, by the rules of `encode_keys`.
inline std::uint64_t ordered_bits(bool value) { return value ? 1 : 0; }
inline std::uint64_t ordered_bits(std::int64_t value) { return static_cast<std::uint64_t>(value) ^ (Code{1} << 63U); }
inline UInt128 ordered_bits(Int128 value) { return static_cast<UInt128>(value) ^ (UInt128{1} << 127U); }
inline std::uint64_t ordered_bits(double value) {
  if (std::isnan(value)) return ordered_bits(HUGE_VAL) + 1;
  const auto bits = std::bit_cast<std::int64_t>(value + 0.0);  // the sum turns -0.0 into 0.0
  return bits < 0 ? ~static_cast<std::uint64_t>(bits) : ordered_bits(bits);
}

std::vector<SortKey> ascending(std::span<const Column> columns);

class KeyPacking {
 public:
  // Empty if a key is text or nested, or if the ranges together need more than 64 bits.
  static std::optional<KeyPacking> plan(std::span<const SortKey> keys, std::size_t size);

  // All codes are below this.
  [[nodiscard]] Code count() const { return count_; }
  // Whether an array with a place for each code is in proportion to so many rows.
  [[nodiscard]] bool is_dense(std::size_t rows) const { return count_ <= (4 * rows) + 1024 && count_ < kNoRow; }

  // The codes of the rows from `begin` on. A value outside the planned range gives `kNoCode`.
  void pack(std::span<const SortKey> keys, std::size_t begin, std::span<Code> codes) const;
  [[nodiscard]] Vec<Code> pack(std::span<const SortKey> keys, std::size_t size) const;

 private:
  struct Digit {
    UInt128 least = 0;  // as `ordered_bits`
    Code values = 0;
    bool has_null = false;
  };

  template <class T>
  static std::optional<Digit> measure(const Column& column, std::size_t size);
  template <class T>
  static void add_digit(const Digit& digit, const SortKey& key, std::size_t begin, std::span<Code> codes);

  std::vector<Digit> digits_;
  Code count_ = 1;
};

}  // namespace treefold
