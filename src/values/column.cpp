#include "values/column.h"

#include <algorithm>
#include <numeric>

#include "base/errors.h"

namespace treefold {

std::size_t value_width(Layout layout) {
  switch (layout) {
    case Layout::byte:
      return sizeof(bool);
    case Layout::int64:
    case Layout::real:
      return sizeof(std::int64_t);
    case Layout::int128:
      return sizeof(Int128);
    default:
      return 0;
  }
}

Column missing_column(const TypePtr& type, std::size_t size, State state) {
  const Layout layout = type->layout();
  Column column{
      .type = type, .size = size, .states = Vec<State>(size, state), .values = Bytes(size * value_width(layout), 0)};
  if (layout == Layout::bytes || layout == Layout::list) column.offsets = Vec<Offset>(size + 1, 0);
  if (layout == Layout::list) column.children.push_back(missing_column(type->element, 0));
  for (const Field& field : type->fields) column.children.push_back(missing_column(field.type, size, state));
  return column;
}

Column struct_column(TypePtr type, std::size_t size, std::vector<Column> fields) {
  return {.type = std::move(type), .size = size, .children = std::move(fields)};
}

Column list_column(TypePtr type, Vec<Offset> offsets, Column elements) {
  const std::size_t size = offsets.size() - 1;
  Column column{.type = std::move(type), .size = size, .offsets = std::move(offsets)};
  column.children.push_back(std::move(elements));
  return column;
}

void check_row_count(std::size_t count) {
  if (count < kNoRow) return;
  throw resource_error("too-many-rows", fmt::format("one step would hold {} rows at once, and the limit is {}",
                                                    fmt::group_digits(count), fmt::group_digits(kNoRow - 1)))
      .with_hint("check that every join and nested node has a key that ties it");
}

Rows row_range(std::size_t begin, std::size_t end) {
  check_row_count(end);
  Rows rows(end - begin);
  std::iota(rows.begin(), rows.end(), static_cast<Row>(begin));
  return rows;
}

std::size_t segment_of(std::span<const Offset> offsets, std::size_t element) {
  return static_cast<std::size_t>(std::ranges::upper_bound(offsets, static_cast<Offset>(element)) - offsets.begin()) -
         1;
}

}  // namespace treefold
