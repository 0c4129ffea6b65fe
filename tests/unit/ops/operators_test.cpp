// Each operator against the standard library's, for every way in which keys are held.
#include <fmt/format.h>

#include <map>
#include <numeric>
#include <random>

#include "ops/key_index.h"
#include "ops/sort.h"
#include "unit/values/columns.h"

namespace treefold::test {
namespace {

constexpr int kNull = std::numeric_limits<int>::max();

// Makes key columns that are equal and ordered as `ranks` are.
using MakeKeys = std::vector<Column> (*)(const std::vector<int>& ranks);

template <class Value>
Column column_of(Kind kind, const std::vector<int>& ranks, const Value& value_of) {
  ColumnBuilder builder(plain_type(kind));
  for (const int rank : ranks) rank == kNull ? builder.push_missing() : builder.push(value_of(std::int64_t{rank}));
  return std::move(builder).finish();
}

Column integers(const std::vector<int>& ranks, std::int64_t factor, std::int64_t divisor = 1) {
  return column_of(Kind::integer, ranks, [&](std::int64_t rank) { return ((rank / divisor) - 500) * factor; });
}

Column texts(const std::vector<int>& ranks, std::string_view prefix) {
  return column_of(Kind::string, ranks, [&](std::int64_t rank) { return fmt::format("{}{:04}", prefix, rank); });
}

const std::map<std::string, MakeKeys> kKeys = {
    {"dense", [](const std::vector<int>& r) { return std::vector{integers(r, 1)}; }},
    {"sparse", [](const std::vector<int>& r) { return std::vector{integers(r, 1'000'000'007)}; }},
    {"pair", [](const std::vector<int>& r) { return std::vector{integers(r, 1, 10), integers(r, 3)}; }},
    {"wide pair",
     [](const std::vector<int>& r) { return std::vector{integers(r, 1LL << 50, 7), integers(r, 1LL << 50)}; }},
    {"short text", [](const std::vector<int>& r) { return std::vector{texts(r, "")}; }},
    {"long text", [](const std::vector<int>& r) { return std::vector{texts(r, "a prefix that all keys share")}; }},
    {"mixed", [](const std::vector<int>& r) { return std::vector{integers(r, 1, 10), texts(r, "x")}; }},
};

// A third of them are one key.
std::vector<int> random_ranks(std::size_t size, unsigned range, bool with_nulls) {
  std::mt19937 random(range);
  std::vector<int> ranks(size);
  for (int& rank : ranks) {
    rank = random() % 3 == 0 ? 1 : static_cast<int>(random() % range);
    if (with_nulls && random() % 10 == 0) rank = kNull;
  }
  return ranks;
}

std::vector<Row> listed(RowSpan rows) { return {rows.begin(), rows.end()}; }

struct Shape {
  std::size_t size;
  std::size_t run;  // 0 for no `within`
  unsigned range;
  bool with_nulls;
};

TEST(Operators, GroupAndSortAsTheStandardLibraryDoes) {
  for (const Shape& shape : {Shape{0, 0, 1, false}, Shape{3000, 0, 2000, false}, Shape{500, 5, 4, true},
                             Shape{2000, 300, 90, true}, Shape{70000, 40000, 3000, true}}) {
    const std::vector<int> ranks = random_ranks(shape.size, shape.range, shape.with_nulls);
    const auto key_of = [&](Row row) { return std::pair(shape.run == 0 ? 0 : row / shape.run, ranks[row]); };
    std::vector<Row> within, group_of, first_rows;
    std::map<std::pair<std::size_t, int>, Row> groups;
    for (Row row = 0; row < shape.size; ++row) {
      if (shape.run != 0) within.push_back(key_of(row).first);
      const auto [group, is_new] = groups.emplace(key_of(row), groups.size());
      if (is_new) first_rows.push_back(row);
      group_of.push_back(group->second);
    }
    std::vector<Row> sorted = listed(row_range(0, shape.size));
    std::ranges::stable_sort(sorted, {}, key_of);

    for (const auto& [name, make_keys] : kKeys) {
      SCOPED_TRACE(fmt::format("{} rows, {}", shape.size, name));
      const std::vector<Column> keys = make_keys(ranks);
      const Grouping grouping = group_rows(keys, shape.size, within);
      EXPECT_EQ(listed(grouping.group_of), group_of);
      EXPECT_EQ(listed(grouping.first_rows), first_rows);
      std::vector<SortKey> order;
      for (const Column& key : keys) order.push_back({key});
      for (const std::size_t threads : {1, 3}) EXPECT_EQ(listed(sort_rows(order, shape.size, within, threads)), sorted);
    }
  }
}

std::vector<Row> rows_of(const KeyIndex& index, Row segment) {
  if (segment == kNoRow) return {};
  const auto& [offsets, rows] = index.matches();
  return {rows.data() + offsets[segment], rows.data() + offsets[segment + 1]};
}

TEST(KeyIndex, FindsAllRowsOfAKeyInOrder) {
  std::vector<int> sought(3100);
  std::iota(sought.begin(), sought.end(), 0);
  sought.push_back(kNull);
  for (const Shape& shape : {Shape{0, 0, 1, false}, Shape{100, 0, 900, false}, Shape{70000, 0, 3000, true}}) {
    const std::vector<int> ranks = random_ranks(shape.size, shape.range, shape.with_nulls);
    std::map<int, std::vector<Row>> expected;
    for (Row row = 0; row < shape.size; ++row) expected[ranks[row]].push_back(row);
    expected.erase(kNull);
    for (const auto& [name, make_keys] : kKeys) {
      const KeyIndex index(make_keys(ranks), shape.size, 3);
      const Rows found = index.find(make_keys(sought), sought.size());
      for (std::size_t i = 0; i < sought.size(); ++i) {
        ASSERT_EQ(rows_of(index, found[i]), expected[sought[i]]) << name << " " << sought[i];
      }
    }
  }
}

TEST(KeyIndex, MatchesAllRowsWithoutKeysAndNoneByNull) {
  const KeyIndex all({}, 3);
  EXPECT_EQ(rows_of(all, all.find({}, 1)[0]), (std::vector<Row>{0, 1, 2}));

  const std::vector nulls = {missing_column(plain_type(Kind::null), 2)};
  EXPECT_EQ(listed(KeyIndex(nulls, 2).find(nulls, 2)), (std::vector{kNoRow, kNoRow}));
  EXPECT_EQ(listed(group_rows(nulls, 2).group_of), (std::vector<Row>{0, 0}));
}

TEST(Segments, OffsetsKeepEmptySegments) {
  EXPECT_TRUE(std::ranges::equal(segment_offsets(std::vector<Row>{1, 1, 3}, 5), std::vector<Offset>{0, 0, 2, 2, 3, 3}));
}

TEST(GroupRows, NumbersTextsAlikeOnSeveralThreads) {
  // New keys keep coming after most are known.
  std::vector<int> ranks = random_ranks(500'000, 9000, false);
  for (std::size_t row = 0; row < ranks.size(); row += 97) ranks[row] = static_cast<int>(row / 2);
  const Column keys = texts(ranks, "key ");
  const Grouping alone = group_rows({&keys, 1}, keys.size);
  const Grouping together = group_rows({&keys, 1}, keys.size, {}, 2);
  EXPECT_EQ(listed(together.group_of), listed(alone.group_of));
  EXPECT_EQ(listed(together.first_rows), listed(alone.first_rows));
}

}  // namespace
}  // namespace treefold::test
