#include <fmt/format.h>

#include <random>

#include "unit/formats/read_text.h"

namespace treefold {
namespace {

TextCase unchanged(const std::vector<std::string>& records) { return {join(records, "\n"), join(records, " ")}; }

std::string with_numbered_keys(int count) {
  std::vector<std::string> members;
  for (int key = 1; key <= count; ++key) members.push_back(fmt::format(R"("{0}":{0})", key));
  return join(members, ",");
}

TEST(Json, KeepsEveryValue) {
  const std::string deepest = R"({"a":)" + std::string(999, '[') + std::string(999, ']') + "}";
  for (const char* file : {"in.ndjson", "in.json"}) {
    expect_outcomes(
        file,
        {
            unchanged({R"({"a":{"b":1}})", R"({"a":{"b":null}})", R"({"a":{}})", R"({"a":null})", "{}"}),
            unchanged({R"({"a":[]})", R"({"a":[[],null,[{},{"b":true}]]})"}),
            unchanged({R"({"a":1})", R"({"a":"1"})", R"({"a":[1,{"b":1.50}]})"}),
            unchanged({R"({"a":9007199254740993,"b":1e400,"c":0.1234567890123456789,"d":-1e-07})"}),
            unchanged({R"({"a":1,"A":2,"":3,"a very long key with \"quotes\"":"\n\u0001"})"}),
            unchanged({"{" + with_numbered_keys(17) + "}", "{}"}),
            unchanged({deepest}),
            {R"({ "\u0061" : "\ud83d\ude00\/" })", R"({"a":"😀/"})"},
            {"1\r\n\r\n\"x\"\r\nnull\r\n{\"a\":2}", R"({"value":1} {"value":"x"} {"value":null} {"a":2})"},
            {"{\"a\":1}\n{\"a\":2,\"b\":3,\"a\":4}", R"({"a":1} {"a":4,"b":3} repeated-key@2)"},
            {R"({"m":{"a":[1],"b":[2],"a":[3]}})", R"({"m":{"b":[2],"a":[3]}} repeated-key@1)", "{types: {m: map}}"},
            {"{\"a\":1}\n2", R"({"a":1} {"value_2":2})", "{types: {$: map}}"},
            {R"({"a":[{"b":"1.50"}]})", R"({"a":[{"b":1.5}]})", "{types: {a.b: 'decimal(4,2)'}}"},
            {" \n", ""},
        });
  }
}

TEST(Json, TakesTheElementsOfTopLevelArraysAsRecords) {
  expect_outcomes("in.json", {
                                 {"[\n {\"a\": 1},\n {\"a\": 2}\n]\n", R"({"a":1} {"a":2})"},
                                 {R"([][[1,2],[3]]{"a":4}[])", R"({"value":[1,2]} {"value":[3]} {"a":4})"},
                                 {"[1,\n2,", "bad-json@2"},
                                 {"[1,\n2,\n]", "bad-json@3"},
                                 {"[1,\n2", "bad-json@2"},
                                 {"[1]\n]", "bad-json@2"},
                                 {"{},\n{}", "bad-json@1"},
                                 {"[{\"a\":1},\n{\"a\":\"x\"}]", "bad-value@2 a", "{types: {a: integer}}"},
                             });
}

TEST(Json, NamesTheLineOfAFault) {
  std::vector<TextCase> cases;
  for (const char* bad :
       {R"({"a":1)", R"({"a":)", R"({"a":01})", R"({"a":1.})", R"({"a":tru})", R"({"a":nul})", R"({"a":NaN})",
        R"({"a":1,})", R"({a:1})", R"({"a" 1})", R"({"a":[1}})", R"({"a":"x})", R"({"a":"\x"})", R"({"a":"\ud800"})",
        "{\"a\":\"\t\"}", "{\"a\":\"\xC5\"}", "{} {}", "[1,\n2]"}) {
    cases.push_back({fmt::format("{{\"a\":1}}\n{}\n{{\"a\":1}}\n", bad), "bad-json@2"});
  }
  cases.push_back({std::string(1001, '[') + std::string(1001, ']'), "bad-json@1"});
  cases.push_back({"{}\n{\"a\":[{},{\"b\":1.5}]}", "bad-value@2 a[1].b", "{types: {a.b: integer}}"});
  expect_outcomes("in.ndjson", cases);
}

// Brackets, commas and escapes inside strings fall on every position of a 64-byte block.
TEST(Json, CutsADocumentOnlyBetweenRecords) {
  std::mt19937 random(1);
  std::vector<std::string> records;
  for (int row = 0; row < 2000; ++row) {
    std::string text;
    for (std::size_t size = random() % 12; size > 0; --size) text += "\\\\\"[]{},x"[random() % 9];
    records.push_back(fmt::format(R"({{"a":[{0},{0}],"b":{{"c":{0}}}}})", json_string(text)));
  }
  const std::string expected = join(records, " ");
  expect_outcomes("in.json", {{"[" + join(records, ",") + "]", expected}, {expected, expected}});
}

}  // namespace
}  // namespace treefold
