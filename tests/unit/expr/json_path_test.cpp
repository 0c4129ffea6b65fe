#include <gtest/gtest.h>

#include "base/errors.h"
#include "unit/expr/compute.h"

namespace treefold::test {
namespace {

// Each case is a path, and the array of its matches.
void expect_matches(std::string_view json, const Cases& cases) {
  for (const auto& [path, matches] : cases) {
    EXPECT_EQ(compute(fmt::format("JSON_QUERY('{}', '{}')", json, path)), matches) << path;
  }
}

TEST(JsonPath, SelectsMembersAndElements) {
  expect_matches(R"({"a": {"b": [1, null, {"b": 3}]}, "2026": 4, "x\ty": 5})", {{"$.a.b[0]", "[1]"},
                                                                                {"$.a.b[-1].b", "[3]"},
                                                                                {"$.a.b[1]", "[null]"},
                                                                                {"$.a.b[3]", "[]"},
                                                                                {"$.a.b[-4]", "[]"},
                                                                                {"$.A", "[]"},
                                                                                {"$.a[0]", "[]"},
                                                                                {"$.2026", "[4]"},
                                                                                {R"($[ "x\ty" , ‘2026’ ])", "[5,4]"},
                                                                                {"$..b", R"([[1,null,{"b":3}],3])"},
                                                                                {"$.a.*[2].*", "[3]"}});
}

TEST(JsonPath, Slices) {
  expect_matches("[0, 1, 2, 3, 4]", {{"$[1:3]", "[1,2]"},
                                     {"$[-2:]", "[3,4]"},
                                     {"$[::-2]", "[4,2,0]"},
                                     {"$[9:-9:-1]", "[4,3,2,1,0]"},
                                     {"$[::0]", "[]"},
                                     {"$[3:1]", "[]"},
                                     {"$[0,0,:2]", "[0,0,0,1]"}});
}

TEST(JsonPath, ComparesNumbersExactly) {
  expect_matches(R"([9007199254740992, 9007199254740993, -0.0, 1e-2, -3, "1"])",
                 {{"$[?@ > 9007199254740992]", "[9007199254740993]"},
                  {"$[?@ == 0]", "[-0.0]"},
                  {"$[?@ == 0.010]", "[1e-2]"},
                  {"$[?@ < -2.5]", "[-3]"},
                  {"$[?@ == 1]", "[]"},
                  {R"($[?@ >= "\u0031"])", R"(["1"])"}});
}

TEST(JsonPath, Filters) {
  expect_matches(
      R"([{"n": 1, "a": {"x": 1, "y": [2]}, "b": {"y": [2.0], "x": 1}}, {"n": 2, "a": null}, {"n": 3, "t": "né\r"}])",
      {{"$[?@.a].n", "[1,2]"},
       {"$[?@.a == @.b].n", "[1,3]"},
       {"$[?@.a == null || !(@.n > 1)].n", "[1,2]"},
       {"$[?@.n == count($[*])].n", "[3]"},
       {"$[?length(@.t) == 3 && length(@) == 2].n", "[3]"},
       {"$[?value(@.a..x) == 1].n", "[1]"},
       {"$[?value(@..x) == 1].n", "[]"},
       {R"($[?match(@.t, "n..")].n)", "[]"},
       {R"($[?search(@.t, "n.")].n)", "[3]"},
       {R"($[?search(@.t, "(")].n)", "[]"}});
}

TEST(JsonPath, ValueIsTheOnlyMatch) {
  expect_values({{"JSON_VALUE(STRUCT(ARRAY(1, 2) AS a), '$.a')", "[1,2]"},
                 {"JSON_VALUE('[1]', '$[1]')", "null"},
                 {"JSON_VALUE(NULL, '$')", "null"},
                 {"JSON_VALUE('[1]', NULL)", "null"},
                 {"JSON_VALUE('[1, 2]', '$[*]')", "data: the path '$[*]' matches 2 values"},
                 {"JSON_VALUE('[1', '$')", "data: invalid JSON"}});
}

TEST(JsonPath, RefusesBadPaths) {
  for (const char* path : {"a.b", "$.", "$[01]", "$[1.5]", "$[]", "$[?@.* == 1]", "$[?length(@)]", "$[?1]", "$ "}) {
    const std::string fault = compute(fmt::format("JSON_QUERY('[]', '{}')", path), {});
    EXPECT_TRUE(fault.starts_with("mapping: bad path")) << path << ": " << fault;
  }
}

}  // namespace
}  // namespace treefold::test
