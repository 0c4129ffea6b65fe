#include "ops/hash_keys.h"

#include <map>
#include <numeric>
#include <random>

#include "unit/values/columns.h"
#include "values/gather.h"

namespace treefold::test {
namespace {

// Of each length around those at which a text is held in another way. They differ in one byte, which may be 0.
Column awkward_texts() {
  ColumnBuilder texts(plain_type(Kind::binary));
  texts.push_missing();
  for (const std::size_t length : {0, 1, 7, 8, 9, 11, 12, 13, 16, 31, 32, 33, 253, 254, 255, 256}) {
    texts.push(std::string(length, '\0'));
    for (std::size_t at = 0; at < length; ++at) {
      for (const char byte : {'\x01', '\x0C', '\xFF'}) texts.push(std::string(length, '\0').replace(at, 1, 1, byte));
    }
  }
  return std::move(texts).finish();
}

Column drawn_from(const Column& values, std::mt19937& random) {
  Rows rows(20'000);
  for (Row& row : rows) row = random() % values.size;
  return gather(values, rows);
}

void expect_numbered_as_by_ordered_keys(const std::vector<Column>& keys) {
  const std::size_t size = keys.front().size;
  const Column ordered = encode_keys(ascending(keys), size);
  std::map<std::string_view, Row> known;
  std::vector<Row> expected(size);
  for (std::size_t row = 0; row < size; ++row)
    expected[row] = known.emplace(ordered.text(row), known.size()).first->second;

  KeyTable table(0);
  std::vector<Row> numbers(size);
  add_keys(table, keys, numbers, 1);
  EXPECT_EQ(numbers, expected);
  std::vector<Row> found(size);
  table.find(encode_for_hashing(keys, size), 0, found);
  EXPECT_EQ(found, expected);
}

TEST(HashKeys, AreEqualExactlyWhenTheirValuesAre) {
  const std::vector<Column> kinds = {
      awkward_texts(),
      column_from("string", R"([null, "", "a", "aa", "\u0001", "\u0001a"])"),
      column_from("integer",
                  "[null, 0, -1, 1, 127, 128, -128, -129, 65536, 9223372036854775807, -9223372036854775808]"),
      column_from("double", R"([null, 0.0, -0.0, 1.5, "NaN"])"),
      column_from("array<string>", R"([null, [], [""], [null], ["", ""]])"),
  };
  std::mt19937 random(kinds.size());
  for (const Column& first : kinds) {
    SCOPED_TRACE(type_name(*first.type));
    expect_numbered_as_by_ordered_keys({drawn_from(first, random)});
    for (const Column& second : kinds) {
      SCOPED_TRACE(type_name(*second.type));
      expect_numbered_as_by_ordered_keys({drawn_from(first, random), drawn_from(second, random)});
    }
  }
}

// Among so many, some share their hash.
TEST(KeyTable, KeepsLongTextsWithOneHashApart) {
  constexpr std::size_t kTexts = 300'000;
  ColumnBuilder texts(plain_type(Kind::string));
  for (std::size_t i = 0; i < kTexts; ++i) texts.push("a long text " + std::to_string(i));
  std::vector<Row> numbers(kTexts);
  KeyTable(0).add(std::move(texts).finish(), 0, numbers);
  std::vector<Row> expected(kTexts);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(numbers, expected);
}

}  // namespace
}  // namespace treefold::test
