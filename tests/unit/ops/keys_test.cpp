#include "ops/keys.h"

#include "ops/group.h"
#include "ops/sort.h"
#include "unit/values/columns.h"

namespace treefold::test {
namespace {

using Table = std::vector<std::pair<std::string_view, std::string_view>>;

TEST(Keys, AreOrderedAsTheirValues) {
  const Table rising = {
      {"boolean", "[false, true, null]"},
      {"integer", "[-9223372036854775808, -1, 0, 256, 9223372036854775807, null]"},
      {"decimal(38,1)", "[-1e30, -0.5, 0, 0.5, 1e30, null]"},
      {"double", R"(["-Infinity", -1.5, -1e-300, 0, 1e-300, 2, "Infinity", "NaN", null])"},
      {"string", R"(["", "\u0000", "\u0000a", "\u0001", "\u0002", "Z", "a", "a\u0000", "ab", "é", "😀", null])"},
      {"array<string>", R"([[], [""], ["", "b"], ["a"], ["a", null], [null], null])"},
      {"struct<a: string, b: integer>", R"([{"a": "x", "b": 2}, {"a": "x"}, {"a": "xa", "b": 1}, {}, null])"},
      {"json", R"([false, true, -10, -1.25, -1.2, -0.01, 0, 1e-400, 1.2, 1.25, 9, 10, "", "1", [], [1], [1, 1], [null],
                  {}, {"a": 1}, {"a": 1, "b": 0}, {"b": 0}, null])"},
  };
  for (const auto& [type, values] : rising) {
    SCOPED_TRACE(type);
    const Column column = column_from(type, values);
    const Column up = encode_keys({{SortKey{column}}}, column.size);
    const std::vector<SortKey> reversed = {{.column = column, .descending = true, .nulls_first = true}};
    const Column down = encode_keys(reversed, column.size);
    const Rows sorted = sort_rows(reversed, column.size);
    for (std::size_t row = 1; row < column.size; ++row) {
      EXPECT_LT(up.text(row - 1), up.text(row)) << row;
      EXPECT_GT(down.text(row - 1), down.text(row)) << row;
      EXPECT_EQ(sorted[row], column.size - 1 - row);
    }
  }
}

TEST(Keys, IgnoreSpelling) {
  const Table equal = {
      {"double", "[0.0, -0.0]"},
      {"struct<a: integer>", R"([{}, {"a": null}])"},
      {"map<string, integer>", R"([{"a": 1, "b": 2}, {"b": 2, "a": 1}])"},
      {"json", "[100, 1e2, 100.00]"},
      {"json", R"([{"a": "é", "b": [-0]}, {"b": [0.0], "\u0061": "\u00e9"}])"},
  };
  for (const auto& [type, values] : equal) {
    const Column column = column_from(type, values);
    EXPECT_EQ(group_rows({&column, 1}, column.size).first_rows.size(), 1) << values;
  }
}

}  // namespace
}  // namespace treefold::test
