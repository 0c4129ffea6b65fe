// Arrays within records, laid out as flat rows: one for each innermost element, with all above it repeated.
#pragma once

#include "values/column.h"

namespace treefold {

// How arrays that lie side by side share rows.
enum class Siblings : std::uint8_t {
  cross,  // every combination; the last array varies fastest
  zip,    // by position, padded; the arrays inside elements that meet are then siblings too
  stack,  // one array after the other
};

// Level 0 is the records, and level i + 1 is the elements of array i.
struct UnfoldArray {
  std::size_t parent = 0;           // the level that holds it, which comes earlier
  std::span<const Offset> offsets;  // from 0; one more than that level has rows
};

struct UnfoldRules {
  Siblings siblings = Siblings::cross;
  // An empty array leaves one row; under zip and stack, only if its siblings are empty too.
  bool keep_empty = true;
};

// The most rows that crossing may make of one record.
inline constexpr std::uint64_t kMaxCrossedRows = 1'000'000;

// For each level, the row that each flat row takes from it, or kNoRow. Past kMaxCrossedRows it throws BadValue,
// with the record as its row and the alternatives as its hint, before it makes any row.
std::vector<Rows> unfold(std::size_t records, std::span<const UnfoldArray> arrays, const UnfoldRules& rules);

}  // namespace treefold
