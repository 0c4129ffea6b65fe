// A column of values in Arrow's layout, with 64-bit offsets.
//
//   layout                values                    offsets    children
//   byte, int64, int128,  one for each row
//   real
//   bytes                 all rows' bytes           size + 1
//   list                                            size + 1   the elements (a map's: a struct of key and value)
//   fields                                                     one for each field
//
// Validity and presence share one byte a row, `states`, which a column without gaps lacks. Every operator may
// rely on this: offsets start at 0 and use all that is below them; a missing text or list is empty; the fields
// of a missing struct are missing too. Columns are immutable, and copies share their buffers.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "base/vec.h"
#include "values/type.h"

namespace treefold {

using Int128 = __int128;
using Offset = std::int64_t;

// A row's number within a batch or a table.
using Row = std::uint32_t;
using Rows = Vec<Row>;
using RowSpan = std::span<const Row>;
// In place of a row that an outer join or a lookup did not find. Its values are null.
inline constexpr Row kNoRow = std::numeric_limits<Row>::max();

enum class State : std::uint8_t { present, null, absent };

struct Column {
  TypePtr type;  // null for a field that nothing uses, and that was therefore not read
  std::size_t size = 0;
  Buffer states;
  Buffer values;
  Buffer offsets;
  std::vector<Column> children;
  // Where ROW_ID asks for it: each value's number in its whole dataset, from 1, or 0. It moves with the value.
  Buffer numbers;

  // Asserts the layout above, at every level.
  void verify() const;

  [[nodiscard]] bool is_read() const { return type != nullptr; }
  [[nodiscard]] State state(std::size_t row) const { return states ? states.as<State>()[row] : State::present; }
  // Null or absent.
  [[nodiscard]] bool is_missing(std::size_t row) const { return state(row) != State::present; }
  [[nodiscard]] std::size_t begin_of(std::size_t row) const {
    return static_cast<std::size_t>(offsets.as<Offset>()[row]);
  }
  [[nodiscard]] std::size_t end_of(std::size_t row) const { return begin_of(row + 1); }
  [[nodiscard]] const Column& elements() const { return children.front(); }
  [[nodiscard]] std::string_view all_bytes() const { return {values.as<char>(), begin_of(size)}; }

  // T is bool, std::int64_t, Int128, double or std::string_view, as the layout says.
  template <class T>
  [[nodiscard]] T at(std::size_t row) const {
    if constexpr (std::is_same_v<T, std::string_view>) {
      return {values.as<char>() + begin_of(row), end_of(row) - begin_of(row)};
    } else {
      return values.as<T>()[row];
    }
  }
  [[nodiscard]] std::string_view text(std::size_t row) const { return at<std::string_view>(row); }
  [[nodiscard]] bool is_true(std::size_t row) const { return !is_missing(row) && at<bool>(row); }
  // An integer's or a decimal's digits, whatever their width.
  [[nodiscard]] Int128 digits(std::size_t row) const {
    return type->precision > kNarrowPrecision ? at<Int128>(row) : at<std::int64_t>(row);
  }
};

// Calls `use(T{})` with the C++ type of the values of a plain type other than null.
template <class Use>
decltype(auto) with_value_type(const Type& type, const Use& use) {
  switch (type.layout()) {
    case Layout::byte:
      return use(bool{});
    case Layout::int128:
      return use(Int128{});
    case Layout::real:
      return use(double{});
    case Layout::bytes:
      return use(std::string_view{});
    default:
      return use(std::int64_t{});
  }
}

// Bytes a row in `values`; 0 for the layouts that have no fixed width.
std::size_t value_width(Layout layout);

std::size_t count_rows(const Column& column, State state);
// The size of `values` alone.
inline std::size_t own_value_bytes(const Column& column) {
  const Layout layout = column.type->layout();
  return layout == Layout::bytes ? column.begin_of(column.size) : column.size * value_width(layout);
}
// What the values from `begin` to `end` take, with all that is nested in them.
std::size_t value_bytes(const Column& column, std::size_t begin, std::size_t end);
inline std::size_t value_bytes(const Column& column) { return value_bytes(column, 0, column.size); }

Column missing_column(const TypePtr& type, std::size_t size, State state = State::null);
Column struct_column(TypePtr type, std::size_t size, std::vector<Column> fields);
Column list_column(TypePtr type, Vec<Offset> offsets, Column elements);

template <class T>
Column flat_column(TypePtr type, Vec<T> values, Buffer states = {}) {
  Column column{.size = values.size()};
  column.type = std::move(type);
  column.states = std::move(states);
  column.values = std::move(values);
  return column;
}

// Throws a resource error if so many rows cannot be numbered.
void check_row_count(std::size_t count);
Rows row_range(std::size_t begin, std::size_t end);
// The list or segment that holds `element`.
std::size_t segment_of(std::span<const Offset> offsets, std::size_t element);
inline std::span<const Offset> offsets_of(const Column& list) { return {list.offsets.as<Offset>(), list.size + 1}; }

}  // namespace treefold
