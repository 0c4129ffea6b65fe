// Values of any type as bytes that are equal, and ordered, as the values are.
#pragma once

#include <span>

#include "values/column.h"

namespace treefold {

struct SortKey {
  Column column;
  bool descending = false;
  bool nulls_first = false;
};

// A binary column without gaps, of `size` rows. Absent is null, -0.0 is 0.0, and NaN is one value above all others.
// Text goes by code point, arrays and structs by their parts in turn, and `json` by value, not by spelling.
Column encode_keys(std::span<const SortKey> keys, std::size_t size);

}  // namespace treefold
