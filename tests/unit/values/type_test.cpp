// Types as text, and the type that holds two others.
#include "unit/values/columns.h"

namespace treefold::test {
namespace {

TEST(TypeText, ReadsAndPrints) {
  const std::pair<const char*, const char*> cases[] = {
      {"BIGINT", "integer"},
      {"numeric( 10 )", "decimal(10,0)"},
      {"varchar(5)", "string(5)"},
      {"timestamp(3)", "timestamp"},
      {"timestamptz(9)", "timestamptz(9)"},
      {"map<text,array<bool>>", "map<string, array<boolean>>"},
      {R"(struct<a int, "b ""c""": struct<>, "in": json>)", R"(struct<a: integer, "b ""c""": struct<>, "in": json>)"}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(type_name(*type_of(text)), expected);
}

TEST(TypeText, RefusesWhatIsNoType) {
  for (const char* text : {"", "intger", "decimal", "decimal(39,0)", "decimal(2,3)", "string(0)", "array<int", "int x",
                           "map<array<int>, int>", "struct<a: int, a: int>", "struct<\"a: int>", "struct<"}) {
    EXPECT_THROW(type_of(text), Error) << text;
  }
}

TEST(CommonType, HoldsBoth) {
  const std::array<const char*, 3> cases[] = {
      {"null", "date", "date"},
      {"integer", "decimal(5,2)", "decimal(21,2)"},
      {"decimal(5,2)", "double", "double"},
      {"string(2)", "string(3)", "string"},
      {"date", "timestamp(9)", "timestamp(9)"},
      {"integer", "string", "json"},
      {"array<integer>", "array<boolean>", "array<json>"},
      {"struct<a: null, b: date>", "struct<c: json, A: integer>", "struct<a: integer, b: date, c: json>"}};
  for (const auto& [a, b, expected] : cases) {
    EXPECT_EQ(type_name(*common_type(type_of(a), type_of(b), Clash::become_json)), expected);
  }
  EXPECT_EQ(common_type(type_of("array<integer>"), type_of("array<string>")), nullptr);
}

}  // namespace
}  // namespace treefold::test
