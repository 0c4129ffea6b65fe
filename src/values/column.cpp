#include "values/column.h"

#include <algorithm>
#include <numeric>

#include "base/assert.h"
#include "base/byte_masks.h"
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

void Column::verify() const {
  if (!kChecksInvariants || !is_read()) return;
  const Layout layout = type->layout();
  if (layout == Layout::bytes || layout == Layout::list) {
    assert(offsets && begin_of(0) == 0 && std::ranges::is_sorted(offsets_of(*this)));
    assert(layout == Layout::bytes || (children.size() == 1 && elements().size == begin_of(size)));
  }
  assert(layout != Layout::fields || children.size() == type->fields.size());
  for (const Column& child : children) {
    assert(layout == Layout::list || child.size == size);
    child.verify();
  }
  for (std::size_t row = 0; states && row < size; ++row) {
    if (!is_missing(row)) continue;
    assert(!offsets || begin_of(row) == end_of(row));
    assert(layout != Layout::fields || std::ranges::all_of(children, [&](const Column& field) {
             return !field.is_read() || field.is_missing(row);
           }));
  }
}

std::size_t value_bytes(const Column& column, std::size_t begin, std::size_t end) {
  if (!column.is_read()) return 0;
  const Layout layout = column.type->layout();
  std::size_t bytes = (end - begin) * (column.offsets ? sizeof(Offset) : std::max<std::size_t>(1, value_width(layout)));
  if (column.offsets) {
    begin = column.begin_of(begin);
    end = column.begin_of(end);
  }
  if (layout == Layout::bytes) bytes += end - begin;
  for (const Column& child : column.children) bytes += value_bytes(child, begin, end);
  return bytes;
}

std::size_t count_rows(const Column& column, State state) {
  if (!column.states) return state == State::present ? column.size : 0;
  return count_byte({column.states.as<char>(), column.size}, static_cast<char>(state));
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
