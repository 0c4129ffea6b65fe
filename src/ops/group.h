// Rows that have equal keys.
#pragma once

#include <span>

#include "values/column.h"

namespace treefold {

// Groups are numbered in order of first appearance.
struct Grouping {
  Rows group_of;    // for each row
  Rows first_rows;  // for each group
};

// Null is a value like any other. Without keys, all rows are one group. `within`, if not empty, is one more key,
// which never falls from one row to the next: so each parent's groups stay together.
Grouping group_rows(std::span<const Column> keys, std::size_t size, RowSpan within = {}, std::size_t threads = 1);

// The numbers as an integer column, to group or match by.
Column key_of_rows(RowSpan numbers);

// For numbers in order of first appearance: the row in which each first stands, for those from `begin` to `end`.
Rows first_appearances(RowSpan numbers, std::size_t begin, std::size_t end);

// Segment s holds rows[offsets[s]] to rows[offsets[s + 1] - 1], in rising order.
struct Segments {
  Vec<Offset> offsets;
  Rows rows;
};

// A counting sort. Rows whose segment is `kNoRow` are left out.
Segments segment_rows(RowSpan segment_of, std::size_t segments, std::size_t threads = 1);
// The offsets alone, for rows that are in the order of their segments.
Vec<Offset> segment_offsets(RowSpan segment_of, std::size_t segments);
// The reverse: for each row, the number of its segment.
Rows segment_numbers(std::span<const Offset> offsets);

}  // namespace treefold
