// The bridge to Arrow, on arrays that a Parquet file does not give: slices, views, and values under nulls.
#include <arrow/array/array_nested.h>
#include <arrow/array/util.h>
#include <arrow/extension/json.h>
#include <arrow/extension/uuid.h>
#include <arrow/json/from_string.h>
#include <arrow/type.h>

#include "formats/arrow/bridge.h"
#include "formats/arrow/status.h"
#include "unit/values/columns.h"

namespace treefold::test {
namespace {

using ArrowType = std::shared_ptr<arrow::DataType>;
using arrow::TimeUnit;

std::shared_ptr<arrow::Array> array_from(const ArrowType& type, std::string_view rows) {
  if (type->id() != arrow::Type::EXTENSION) return unwrap(arrow::json::ArrayFromJSONString(type, rows));
  const auto data = array_from(static_cast<const arrow::ExtensionType&>(*type).storage_type(), rows)->data()->Copy();
  data->type = type;
  return arrow::MakeArray(data);
}

// The type and the values, or where they are refused.
std::string described(const arrow::Array& array) {
  try {
    const TypePtr type = from_arrow_schema(*arrow::schema({arrow::field("x", array.type())}))->fields[0].type;
    return type_name(*type) + " " + json_of(from_arrow(array, type));
  } catch (const BadValue& bad) {
    return fmt::format("refused at {}{}", bad.row, bad.path);
  }
}

TEST(FromArrow, KeepsEveryValueOrRefusesIt) {
  const std::tuple<ArrowType, const char*, const char*> cases[] = {
      {arrow::boolean(), "true", "boolean [null,true]"},
      {arrow::int8(), "-128", "integer [null,-128]"},
      {arrow::uint32(), "4294967295", "integer [null,4294967295]"},
      {arrow::uint64(), "18446744073709551615", "decimal(20,0) [null,18446744073709551615]"},
      {arrow::float16(), "0.1", "double [null,0.1]"},
      {arrow::float32(), "1.1", "double [null,1.1]"},
      {arrow::decimal32(5, 2), R"("-1.25")", "decimal(5,2) [null,-1.25]"},
      {arrow::decimal256(30, 1), R"("-2.5")", "decimal(30,1) [null,-2.5]"},
      {arrow::decimal256(50, 1), R"("-2.5")", R"(string [null,"-2.5"])"},
      {arrow::date64(), "-86400000", R"(date [null,"1969-12-31"])"},
      {arrow::date64(), "1", "refused at 1"},
      {arrow::time32(TimeUnit::SECOND), "61", R"(time [null,"00:01:01"])"},
      {arrow::time64(TimeUnit::NANO), "-1", "refused at 1"},
      {arrow::timestamp(TimeUnit::MILLI, "Asia/Tokyo"), "1", R"(timestamptz [null,"1970-01-01T00:00:00.001Z"])"},
      {arrow::timestamp(TimeUnit::SECOND), "9223372036854775807", "refused at 1"},
      {arrow::duration(TimeUnit::MILLI), "1500", "decimal(19,3) [null,1.5]"},
      {arrow::utf8_view(), R"("longer than a view holds")", R"(string [null,"longer than a view holds"])"},
      {arrow::fixed_size_binary(3), R"("abc")", R"(binary [null,"YWJj"])"},
      {arrow::extension::uuid(), R"("0123456789:;<=>?")", R"(string [null,"30313233-3435-3637-3839-3a3b3c3d3e3f"])"},
      {arrow::extension::json(), R"("{ \"a\": 1.50 }", "null")", R"(json [null,{"a":1.50},null])"},
      {arrow::extension::json(), R"("{")", "refused at 1"},
      {arrow::dictionary(arrow::int8(), arrow::utf8()), R"("a", "b", "a")", R"(string [null,"a","b","a"])"},
      {arrow::fixed_size_list(arrow::int8(), 2), "[1,2], null, [3,4]", "array<integer> [null,[1,2],null,[3,4]]"},
      {arrow::list_view(arrow::utf8()), R"([], ["a"])", R"(array<string> [null,[],["a"]])"},
      {arrow::large_list(arrow::date64()), "[0], [0,1]", "refused at 2[1]"},
      {arrow::map(arrow::int8(), arrow::null()), "[[1,null]]", R"(map<integer, null> [null,{"1":null}])"},
      {arrow::map(arrow::list(arrow::int8()), arrow::int8()), "[[[1],2]]",
       R"(array<struct<key: array<integer>, value: integer>> [null,[{"key":[1],"value":2}]])"},
      {arrow::struct_({arrow::field("a", arrow::int8()), arrow::field("a", arrow::utf8())}), R"([1,"x"])",
       R"(struct<a: integer, a_2: string> [null,{"a":1,"a_2":"x"}])"},
      {arrow::month_interval(), "1", R"(string [null,"P1M0DT0S"])"}};
  for (const auto& [type, values, expected] : cases) {
    EXPECT_EQ(described(*array_from(type, fmt::format("[{0},null,{0}]", values))
                             ->Slice(array_from(type, fmt::format("[{}]", values))->length())),
              expected)
        << type->ToString();
  }
}

TEST(FromArrow, LeavesOutWhatLiesUnderANull) {
  const auto type = arrow::struct_({arrow::field("s", arrow::utf8()), arrow::field("a", arrow::list(arrow::int8()))});
  const auto data = array_from(type, R"([["a",[1]], ["b",[2,2]], ["c",[3]]])")->data()->Copy();
  data->buffers[0] = array_from(arrow::int8(), "[0,null,0]")->null_bitmap();
  data->null_count = 1;
  EXPECT_EQ(described(*arrow::MakeArray(data)),
            R"(struct<s: string, a: array<integer>> [{"s":"a","a":[1]},null,{"s":"c","a":[3]}])");
}

TEST(FromArrow, RefusesACharacterThatIsSplitBetweenRows) {
  const auto bytes = array_from(arrow::binary(), "[\"a\",\"\xC3\",\"\xA9\"]");
  EXPECT_EQ(described(*unwrap(bytes->View(arrow::utf8()))), "refused at 1");
}

TEST(ToArrow, GivesValidArraysThatReadBack) {
  const Column column =
      column_from("struct<b: boolean, d: decimal(5,2), j: json, e: struct<>, m: map<date, array<string>>>",
                  R"([{"b":true,"d":-1.5,"j":[1],"e":{},"m":{"2020-01-01":["x",null]}},null])");
  const auto schema = to_arrow_schema(*column.type);
  const auto array = to_arrow(column, arrow::struct_(schema->fields()));
  check(array->ValidateFull());
  EXPECT_EQ(described(*array), type_name(*column.type) + " " + json_of(column));
}

}  // namespace
}  // namespace treefold::test
