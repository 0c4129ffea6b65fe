#include "unit/expr/compute.h"
#include "unit/values/columns.h"

namespace treefold::test {
namespace {

Column inferred(std::string_view type, std::string_view rows) { return column_from(as_inferred(type_of(type)), rows); }

const Columns& table() {
  static const Columns columns{
      {"n", inferred("integer", "[6, 0, null]")},
      {"code", inferred("string", R"(["6", "00", null])")},
      {"day", inferred("date", R"(["2020-10-01", "2020-10-02", null])")},
      {"price", column_from("decimal(18,2)", "[1.50, null, -2]")},
      {"name", column_from("string", R"(["a.c", "(", null])")},
      {"stamp", column_from("string", R"(["2020-10-01 00:00", "2020-10-02T01:00:00+02:00", null])")},
      {"doc", column_from("json", R"([{"a": [1, null], "b": 1.0}, 7, "8"])")},
      {"list", column_from("array<integer>", "[[5, 6, null], [], null]")},
      {"stock", column_from("map<string, integer>", R"([{"6": 1, "x": 2}, {"0": 3}, null])")},
      {"nothing", column_from("null", "[null, null, null]")},
  };
  return columns;
}

TEST(Typing, GivesResultsRoomForEveryValue) {
  for (const auto& [expression, type] : Cases{
           {"n * n", "integer"},
           {"n * price", "decimal(37,2)"},
           {"price * price * price", "decimal(38,6)"},
           {"price + 0.125", "decimal(20,3)"},
           {"n / n", "double"},
           {"ROUND(price, 1)", "decimal(18,1)"},
           {"IIF(n > 0, price, 0)", "decimal(18,2)"},
           {"COALESCE(day, '2020-01-01')", "date"},
           {"COALESCE(doc, 0)", "json"},
           {"ADD_TO_DATE(day, 'HH', 1)", "timestamp"},
       }) {
    EXPECT_EQ(type_name(*bind_text(expression, table())->type), type) << expression;
  }
}

TEST(Typing, LeavesTheFormsThatPlanningReads) {
  const ExprPtr both = bind_text("n = price AND (n > 1 + 2 AND TRUE)", table());
  ASSERT_EQ(both->form, Expr::Form::all);
  ASSERT_EQ(both->args.size(), 3);
  const Expr& equality = *both->args[0];
  EXPECT_EQ(equality.name, "=");
  EXPECT_TRUE(same_type(*equality.args[0]->type, *equality.args[1]->type));
  EXPECT_EQ(both->args[1]->args[1]->form, Expr::Form::constant);
}

TEST(Typing, KeepsTextAndNumbersApart) {
  expect_columns(
      table(),
      {
          {"n = code", "[true,false,null]"},
          {"price = name",
           "mapping: cannot compare column price (decimal(18,2)) with column name (string); write "
           "CAST(price AS string) or CAST(name AS decimal(18,2))"},
          {"n < code", "mapping: cannot compare"},
          {"n = '6'", "mapping: cannot compare column n (integer) with '6' (string)"},
          {"code + n",
           "mapping: + needs numbers, but got column code (string) and column n (integer); write CAST(code"},
          {"LENGTH(n)", "mapping: LENGTH needs text, but got column n (integer); write CAST(n AS string)"},
          {"IIF(TRUE, n, name)", "mapping: column n (integer) and column name (string) have no type in common"},
          {"IIF(n, 1)", "mapping: expected a condition, but got column n (integer)"},
          {"day > 'soon'", "mapping: 'soon' is not an ISO 8601"},
          {"CAST(list AS date)", "mapping: cannot cast column list (array<integer>) to date"},
          {"SUBSTR(name)", "mapping: SUBSTR takes 2 to 3 arguments, not 1; write SUBSTR(text, start[, length])"},
          {"UPER(name)", "mapping: unknown function 'UPER'"},
      });
}

TEST(Typing, ConvertsDatesJsonAndNull) {
  expect_columns(table(), {
                              {"day = stamp", "[true,false,null]"},
                              {"SUBSTR(day, 9)", R"(["01","02",null])"},
                              {"doc['a'][0] + doc['b']", "[2,null,null]"},
                              {"doc['a'][-1] IS NULL", "[true,true,true]"},
                              {"doc['b'] = PARSE_JSON('1')", "[true,null,null]"},
                              {"IIF(n = 6, NULL, doc) * 2", "[null,14,16]"},
                              {"doc * 2", "data: "},
                              {"nothing + 1 > LENGTH(nothing) OR nothing = nothing", "[null,null,null]"},
                              {"COALESCE(nothing['a'][0], SIZE(nothing), SIZE(MAP_KEYS(nothing)), 1)", "[1,1,1]"},
                              {"nothing IN (1, 2, 3, 4) OR CONTAINS(nothing, n)", "[null,null,null]"},
                          });
}

TEST(Evaluation, RaisesNothingForRowsThatDoNotGetThere) {
  expect_columns(table(), {
                              {"12 / n", "[2,null,null] division by zero gives null (1 time)"},
                              {"IIF(n = 0, 0, 12 / n)", "[2,0,null]"},
                              {"n <> 0 AND 12 % n = 0", "[true,false,null]"},
                              {"DECODE(n, 6, 1, 0, 2, NULL, 3, TO_INTEGER('x'))", "[1,2,3]"},
                              {"CHOOSE(n + 1, 'first', ERROR('never'))", R"([null,"first",null])"},
                              {"COALESCE(n, price, ERROR('never'))", "[6,0,-2]"},
                              {"IIF(n = 0, ERROR('zero in ' || code))", "data: zero in 00"},
                              {"(n + 9223372036854775807 * IIF(n IS NULL, 1, 0)) * 2", "[12,0,null]"},
                              {"REG_MATCH('abc', name)", "data: '(' is not a regular expression"},
                              {"REG_MATCH(name, '(')", "mapping: '(' is not a regular expression"},
                          });
}

TEST(Evaluation, MixesConstantsWithColumns) {
  expect_columns(table(), {
                              {"n IN (1, 2, 3, 6.0)", "[true,false,null]"},
                              {"n IN (1, 2, NULL, 6)", "[true,null,null]"},
                              {"INDEXOF(n, 9, 0, 6, 0, 6)", "[3,2,null]"},
                              {"GREATEST(3, n)", "[6,3,null]"},
                              {"ARRAY(n, 1)", "[[6,1],[0,1],[null,1]]"},
                              {"STRUCT(n AS n, 1 AS one)", R"([{"n":6,"one":1},{"n":0,"one":1},{"n":null,"one":1}])"},
                              {"CONTAINS(list, n)", "[true,false,null]"},
                              {"CONTAINS(ARRAY(0, 1), n)", "[false,true,null]"},
                              {"list[-2, 9]", "[[6,null],[],null]"},
                              {"ARRAY(1, 2)[n, 2]", "[[],[1,2],null]"},
                              {"stock[code]", "[1,null,null]"},
                              {"MAP(0, 'zero')[n]", R"([null,"zero",null])"},
                              {"MAP_VALUES(stock)", "[[1,2],[3],null]"},
                              {"'abc' LIKE name", "[false,false,null]"},
                          });
}

TEST(Evaluation, TakesPatternsThatComeRoundAgain) {
  const Columns columns{{"pattern", column_from("string", R"(["a.", "b.", "", "a.", "b.", "", ".b", "a."])")}};
  expect_columns(columns, {{"REG_MATCH('ab', pattern)", "[true,false,false,true,false,false,true,true]"}});
}

TEST(Typing, NestedChoicesDoNotGrowExponentially) {
  std::string expression = "n + 1";
  for (int level = 0; level < 40; ++level) expression = fmt::format("DECODE({}, 1, 2, 2, 3, 3, 1)", expression);
  expect_columns(table(), {{expression, "[null,2,null]"}});
}

}  // namespace
}  // namespace treefold::test
