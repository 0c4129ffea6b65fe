// Finding a value at any depth of a column.
#pragma once

#include <optional>

#include "values/column.h"

namespace treefold {

// The first row that holds a value for which `matches(plain, row)` is true. It is asked of the plain columns whose
// type `suits`.
template <class Suits, class Matches>
std::optional<std::size_t> first_row_holding(const Column& column, const Suits& suits, const Matches& matches) {
  if (!column.is_read()) return std::nullopt;
  if (suits(*column.type)) {
    for (std::size_t row = 0; row < column.size; ++row) {
      if (matches(column, row) && !column.is_missing(row)) return row;
    }
  }
  std::optional<std::size_t> first;
  for (const Column& child : column.children) {
    std::optional<std::size_t> row = first_row_holding(child, suits, matches);
    if (row && column.type->is_list()) row = segment_of(offsets_of(column), *row);
    if (row && (!first || row < first)) first = row;
  }
  return first;
}

}  // namespace treefold
