#include <fmt/format.h>

#include <random>

#include "unit/formats/read_text.h"
#include "values/path/query.h"

namespace treefold {
namespace {

TEST(Split, GivesEachMatchInTheOrderOfTheFile) {
  const std::string text = R"({"n":1, "a" : [{"x":1,"b":[{"x":2}]}, {"x":3,"\u0062":[{"x":4},{"x":5}]}], "z":{"x":6}})";
  const auto split = [](std::string_view path) { return fmt::format("{{split: \"{}\", keep: $.x}}", path); };
  for (const char* file : {"in.json", "in.ndjson"}) {
    expect_outcomes(file, {
                              {text, R"({"x":1} {"x":3})", split("$.a[*]")},
                              {text, R"({"x":2} {"x":4} {"x":5})", split("$.a[*].b[*]")},
                              {text, R"({"x":1} {"x":3})", split("$.a[1,0,1]")},
                              {text, R"({"x":2} {"x":5})", split("$..b[-1]")},
                              {text, R"({"x":3})", split("$.a[?@.x > 1]")},
                              {std::string(text).append("\n").append(text), R"({"x":6} {"x":6})", split("$.z")},
                              {text, R"({"value":1})", "{split: $.n}"},
                              {"[1,2]", R"({"value":[1,2]})", "{split: $}"},
                              {text, "bad-path@0", split("$.a[?@.x == $.n]")},
                          });
  }
}

TEST(Split, ChecksWhatItLeavesOut) {
  std::vector<TextCase> cases;
  for (const char* rest : {R"("b":[1,,2]})", R"("b":{"c":tru}})", R"("b":[1,2}})", R"("b":1,})", R"("b":[1,)",
                           R"("\x":[1,2]})", R"([1,2]})", R"("b":1}})"}) {
    cases.push_back({fmt::format("{{\"a\":[1,2],\n{}", rest), "bad-json@2", "{split: '$.a[*]'}"});
  }
  expect_outcomes("in.json", cases);
}

std::string random_value(std::mt19937& random, int depth, int& numbers) {
  const auto form = random() % (depth == 0 ? 2 : 6);
  if (form < 2) return fmt::format(fmt::runtime(form == 0 ? "{}" : R"("{},]\"{{")"), ++numbers);
  std::vector<std::string> parts;
  for (const char* key : {"a", "b", "c", "d"}) {
    if (random() % 4 == 0) continue;
    parts.push_back((form < 4 ? json_string(key) + ":" : "") + random_value(random, depth - 1, numbers));
  }
  return form < 4 ? "{" + join(parts, ",") + "}" : "[" + join(parts, ",") + "]";
}

TEST(Split, MatchesWhatTheTreeOfTheDocumentGives) {
  static constexpr std::array kSegments{".a",   ".b",     "[*]",     ".*",      "..a",    "..*",    "[1]",      "[-1]",
                                        "[1:]", "[::-2]", "[-3:-1]", "[0,'c']", "[?@.a]", "[?@>9]", "..[0:3:2]"};
  std::mt19937 random(1);
  std::vector<TextCase> cases;
  while (cases.size() < 200) {
    int numbers = 0;
    const std::string text = random_value(random, 5, numbers);
    std::string path = "$";
    for (auto size = 1 + (random() % 3); size > 0; --size) path += kSegments[random() % kSegments.size()];
    const DocumentPath parsed = parse_path({.value = path});
    PathQuery query;
    query.load(text);
    Vec<NodeId> matches;
    query.select(kRootNode, parsed.segments, matches);
    std::map<const char*, std::string_view> by_place;
    for (const NodeId match : matches) by_place[query.document().json(match).data()] = query.document().json(match);
    std::vector<std::string> records;
    records.reserve(by_place.size());
    for (const auto& [place, json] : by_place) records.push_back(fmt::format(R"({{"v":{}}})", json));
    if (!records.empty())
      cases.push_back({text, join(records, " "), fmt::format("{{column: v, split: \"{}\"}}", path)});
  }
  expect_outcomes("in.json", cases);
}

TEST(Keep, PrunesARecordAndKeepsItsShape) {
  const std::string text = R"({"id":1,"a":[{"x":1,"y":2},{"y":3},null,7],"b":{"c":{"x":4},"d":{}},"e":null})";
  expect_outcomes("in.ndjson", {
                                   {text, R"({"id":1,"b":{"d":{}}})", "{keep: [$.b.d, $.id]}"},
                                   {text, R"({"a":[{"x":1},{},null]})", "{keep: '$.a[*].x'}"},
                                   {text, R"({"a":[{"x":1}],"b":{"c":{"x":4}}})", "{keep: $..x}"},
                                   {text, R"({"a":[{"y":3},7]})", "{keep: ['$.a[-1]', '$.a[?@.y == 3]']}"},
                                   {text, R"({"doc":{"id":1}} no-match@0)", "{keep: [$.id, $.ID], column: doc}"},
                                   {"{\"a\":1}\n5", R"({"a":1} {})", "{keep: $.a}"},
                                   {"{\"a\":1,\"b\":tru}", "bad-json@1", "{keep: $.a}"},
                               });
}

TEST(Column, HoldsEachRecordAsItIsWritten) {
  expect_outcomes("in.json", {{R"([{"a": 1.50, "a": 2}, [1], null, "x"])",
                               R"({"doc":{"a":1.50,"a":2}} {"doc":[1]} {"doc":null} {"doc":"x"})", "{column: doc}"}});
}

}  // namespace
}  // namespace treefold
