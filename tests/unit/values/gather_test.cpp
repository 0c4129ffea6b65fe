// Moving rows of a column that has every layout, with null and absent values at each level.
#include "values/gather.h"

#include <numeric>

#include "base/strings.h"
#include "unit/values/columns.h"

namespace treefold::test {
namespace {

const std::vector<std::string> kRows = {
    R"({"b":true,"i":1,"d":1.5,"r":0.25,"s":"more than the thirty-two bytes of a short copy","a":[{"x":["p"]},null]})",
    "null", "{}", R"({"b":null,"s":"","a":[],"n":null})",
    R"({"i":2,"s":"t","a":[{"x":null},{},{"x":["q",null,"r"]}]})"};

Column rows_column(std::initializer_list<Row> rows) {
  std::vector<std::string> texts;
  for (const Row row : rows) texts.push_back(row == kNoRow ? "null" : kRows[row]);
  return column_from(
      "struct<b: boolean, i: integer, d: decimal(30,1), r: double, s: string, a: array<struct<x: array<string>>>, "
      "n: null>",
      "[" + join(texts, ",") + "]");
}

Column all_rows() { return rows_column({0, 1, 2, 3, 4}); }

void expect_rows(const Column& column, std::initializer_list<Row> rows) {
  EXPECT_EQ(json_of(column), json_of(rows_column(rows)));
}

TEST(Builder, KeepsAbsentNullAndEmptyApart) { EXPECT_EQ(json_of(all_rows()), "[" + join(kRows, ",") + "]"); }

TEST(Gather, TakesRowsInAnyOrder) {
  expect_rows(gather(all_rows(), std::vector<Row>{4, kNoRow, 0, 0, 3, 2, 1}), {4, kNoRow, 0, 0, 3, 2, 1});
  expect_rows(gather(rows_column({}), std::vector<Row>{kNoRow}), {kNoRow});
  expect_rows(slice(all_rows(), 3, 5), {3, 4});
  expect_rows(slice(all_rows(), 2, 2), {});
  expect_rows(repeat(rows_column({4}), 2), {4, 4});
  expect_rows(blank_out(all_rows(), std::array{true, false, false, false, true}, State::null), {1, 1, 2, 3, 1});
}

TEST(Concatenate, JoinsPartsWithAndWithoutGaps) {
  for (const std::size_t threads : {1, 3}) {
    expect_rows(concatenate({rows_column({0}), rows_column({}), all_rows(), rows_column({4})}, threads),
                {0, 0, 1, 2, 3, 4, 4});
  }
}

TEST(Gather, ThreadsShareALargeColumn) {
  constexpr std::int64_t kRows = 2'000'000;
  std::vector<Column> parts;
  std::int64_t next = 0;
  for (const std::int64_t size : {std::int64_t{1}, std::int64_t{0}, kRows - 8, std::int64_t{7}}) {
    Vec<std::int64_t> values(size);
    std::iota(values.begin(), values.end(), next);
    next += size;
    parts.push_back(flat_column(plain_type(Kind::integer), std::move(values)));
  }
  const Column joined = concatenate(std::move(parts), 3);
  ASSERT_EQ(joined.size, kRows);
  std::int64_t misplaced = 0;
  for (std::int64_t row = 0; row < kRows; ++row) misplaced += joined.values.as<std::int64_t>()[row] != row ? 1 : 0;
  EXPECT_EQ(misplaced, 0);
}

}  // namespace
}  // namespace treefold::test
