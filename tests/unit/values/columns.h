// Columns to and from JSON text, for tests.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "values/json/decoder.h"
#include "values/json/encoder.h"
#include "values/type_text.h"

namespace treefold::test {

inline TypePtr type_of(std::string_view text) { return parse_type({.value = std::string(text)}); }

// `rows` is a JSON array.
inline Column column_from(const TypePtr& type, std::string_view rows) {
  ColumnBuilder builder(array_type(type));
  const JsonDecoding decoding;
  JsonDecoder(builder, decoding).decode_text(rows);
  return std::move(builder).finish().elements();
}

inline Column column_from(std::string_view type, std::string_view rows) { return column_from(type_of(type), rows); }

// What column.h promises to every operator.
inline void expect_well_formed(const Column& column) {
  if (!column.is_read()) return;
  const Layout layout = column.type->layout();
  ASSERT_EQ(static_cast<bool>(column.offsets), layout == Layout::bytes || layout == Layout::list);
  if (column.offsets) {
    EXPECT_EQ(column.begin_of(0), 0);
    EXPECT_TRUE(std::ranges::is_sorted(offsets_of(column)));
  }
  for (const Column& child : column.children) {
    ASSERT_EQ(child.size, column.offsets ? column.begin_of(column.size) : column.size);
    expect_well_formed(child);
  }
  for (std::size_t row = 0; row < column.size; ++row) {
    if (!column.is_missing(row)) {
      EXPECT_NE(layout, Layout::none);
    } else if (column.offsets) {
      EXPECT_EQ(column.begin_of(row), column.end_of(row));
    } else {
      for (const Column& field : column.children) EXPECT_TRUE(!field.is_read() || field.is_missing(row));
    }
  }
}

// The rows as one JSON array.
inline std::string json_of(const Column& column) {
  expect_well_formed(column);
  Vec<Offset> offsets(2, 0);
  offsets[1] = static_cast<Offset>(column.size);
  return std::string(encode_json(list_column(array_type(column.type), std::move(offsets), column)).text(0));
}

}  // namespace treefold::test
