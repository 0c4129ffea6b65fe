// 64-bit integers as their distances from the least of them, in 1, 2, 4 or 8 bytes each.
#pragma once

#include <cstdint>
#include <span>

#include "base/vec.h"

namespace treefold {

struct Narrowing {
  std::int64_t least = 0;
  std::size_t width = sizeof(std::int64_t);
};

Narrowing narrowing_for(std::span<const std::int64_t> numbers);
void append_narrowed(std::span<const std::int64_t> numbers, Narrowing narrowing, Bytes& out);
// `bytes` need not be aligned.
Vec<std::int64_t> widened(std::string_view bytes, Narrowing narrowing);

}  // namespace treefold
