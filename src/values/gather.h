// Moving values between columns.
#pragma once

#include "values/column.h"

namespace treefold {

// The values at `rows`, in that order. `kNoRow` gives null.
Column gather(const Column& column, RowSpan rows);
Column slice(const Column& column, std::size_t begin, std::size_t end);
// The value of a column of one row, `count` times.
Column repeat(const Column& column, std::size_t count);

// At least one part, all of one type. Parts are released as they are used.
Column concatenate(std::vector<Column> parts, std::size_t threads = 1);

// `column` with the rows for which `drop` is true set to `state`.
Column blank_out(const Column& column, std::span<const bool> drop, State state);
// As an expression sees it: absent is null.
Column absent_as_null(Column column);

}  // namespace treefold
