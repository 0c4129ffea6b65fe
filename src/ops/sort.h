// Stable sorting.
#pragma once

#include <cstring>

#include "ops/keys.h"

namespace treefold {

// The rows in sorted order. With `within`, which never falls from one row to the next, each of its runs is sorted
// by itself.
Rows sort_rows(std::span<const SortKey> keys, std::size_t size, RowSpan within = {}, std::size_t threads = 1);

// The first 8 bytes of an encoded key in padded memory. Keys whose words differ sort as those do.
inline std::uint64_t leading_word(std::string_view key) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, key.data(), sizeof bytes);
  if (key.size() < sizeof bytes) bytes &= (std::uint64_t{1} << (8 * key.size())) - 1;
  return __builtin_bswap64(bytes);
}

}  // namespace treefold
