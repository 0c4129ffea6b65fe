// Comparing values of one type, in the order in which they are sorted and grouped.
#pragma once

#include "expr/expr.h"

namespace treefold {

// For each of `size` rows -1, 0 or 1, as `a` is less than, equal to or greater than `b`, and anything where either is
// missing. Both have one type, and `size` rows or one.
Vec<std::int8_t> compare_rows(const Column& a, const Column& b, std::size_t size);

}  // namespace treefold
