// Stable sorting.
#pragma once

#include "ops/keys.h"

namespace treefold {

// The rows in sorted order. With `within`, which never falls from one row to the next, each of its runs is sorted
// by itself.
Rows sort_rows(std::span<const SortKey> keys, std::size_t size, RowSpan within = {}, std::size_t threads = 1);

}  // namespace treefold
