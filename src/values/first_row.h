// Finding a value at any depth of a column.
#pragma once

#include <optional>

#include "values/column.h"

namespace treefold {

// The first row that holds a value which `find` is after. `find(plain)` gives the first such row of a plain column.
template <class Find>
std::optional<std::size_t> first_row_holding(const Column& column, const Find& find) {
  if (!column.is_read()) return std::nullopt;
  if (!column.type->is_nested()) return find(column);
  std::optional<std::size_t> first;
  for (const Column& child : column.children) {
    std::optional<std::size_t> row = first_row_holding(child, find);
    if (row && column.type->is_list()) row = segment_of(offsets_of(column), *row);
    if (row && (!first || row < first)) first = row;
  }
  return first;
}

}  // namespace treefold
