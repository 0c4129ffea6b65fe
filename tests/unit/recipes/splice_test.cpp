#include "recipes/splice/splice.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "base/strings.h"

namespace treefold {
namespace {

using TreeEdit = std::function<void(Yaml&)>;

struct SpliceCase {
  std::string before;
  TreeEdit edit;
  std::string after;
};

void expect_splices(const std::vector<SpliceCase>& cases) {
  for (const auto& [before, edit, after] : cases) {
    SCOPED_TRACE(before);
    const Yaml original = parse_yaml("", before);
    Yaml edited = original;
    edit(edited);
    std::string result;
    EXPECT_NO_THROW(result = splice_yaml(before, original, edited));
    EXPECT_EQ(result, after);
  }
}

// A path is indexes with dots between them, which count entries as they do items.
Yaml& node_at(Yaml& root, const std::string& path) {
  Yaml* node = &root;
  for (const std::string& step : path.empty() ? std::vector<std::string>() : split(path, '.')) {
    node = node->is_map() ? &node->entries.at(std::stoul(step)).value : &node->items.at(std::stoul(step));
  }
  return *node;
}

YamlEntry take_out(Yaml& node, int index) {
  YamlEntry taken = node.is_map() ? node.entries.at(index) : YamlEntry{.value = node.items.at(index)};
  if (node.is_map()) node.entries.erase(node.entries.begin() + index);
  if (!node.is_map()) node.items.erase(node.items.begin() + index);
  return taken;
}

// An entry becomes an item with one entry, and back.
void put_in(Yaml& node, int index, const YamlEntry& entry) {
  const bool has_key = !entry.key.value.empty();
  if (node.is_map()) {
    node.entries.insert(node.entries.begin() + index, has_key ? entry : entry.value.entries.at(0));
  } else {
    node.items.insert(node.items.begin() + index,
                      has_key ? Yaml{.form = Yaml::Form::map, .entries = {entry}} : entry.value);
  }
}

TreeEdit sets(const std::string& path, const std::string& value) {
  return [=](Yaml& root) {
    node_at(root, path).form = Yaml::Form::scalar;
    node_at(root, path).text.value = value;
  };
}

TreeEdit adds(const std::string& path, int index, const std::string& key, const std::string& value) {
  return [=](Yaml& root) { put_in(node_at(root, path), index, {{.value = key}, yaml_scalar({.value = value})}); };
}

TreeEdit removes(const std::string& path, int index) {
  return [=](Yaml& root) { take_out(node_at(root, path), index); };
}

TreeEdit moves(const std::string& from, int index, const std::string& to, int new_index) {
  return [=](Yaml& root) {
    const YamlEntry taken = take_out(node_at(root, from), index);
    put_in(node_at(root, to), new_index, taken);
  };
}

TreeEdit wraps(const std::string& path, const std::string& key, bool is_flow = false) {
  return [=](Yaml& root) {
    Yaml& node = node_at(root, path);
    node = {.form = Yaml::Form::map, .is_flow = is_flow, .entries = {{{.value = key}, node}}};
  };
}

// As a form of the page does.
TreeEdit sends(const std::string& path, const std::string& value) {
  return [=](Yaml& root) { node_at(root, path) = graft_yaml(node_at(root, path), parse_yaml("", value)); };
}

TreeEdit both(const TreeEdit& first, const TreeEdit& second) {
  return [=](Yaml& root) {
    first(root);
    second(root);
  };
}

TEST(Splice, ChangesAScalarInItsLine) {
  expect_splices({
      {"where:   a > 1   # why\n", sets("0", "SUM(a * b) > 2"), "where:   SUM(a * b) > 2   # why\n"},
      {"a: x\n", sets("0", "role = 'ship'"), "a: role = 'ship'\n"},
      {"a: x\n", sets("0", "'open'"), "a: \"'open'\"\n"},
      {"a: x\n", sets("0", "\"my name\""), "a: '\"my name\"'\n"},
      {"a: x\n", sets("0", ""), "a: \"\"\n"},
      {"a: 'x'\n", sets("0", "it's"), "a: 'it''s'\n"},
      {"a: \"007\"\n", sets("0", "8"), "a: \"8\"\n"},
      {"a: { b: x,  c: y }\n", sets("0.0", "F(a, b)"), "a: { b: \"F(a, b)\",  c: y }\n"},
      {"a:  # none\nb: 1\n", sets("0", "x"), "a: x  # none\nb: 1\n"},
      {"a:\n  # below\n  x\n", sets("0", "y"), "a:\n  # below\n  y\n"},
      {"a: !!str 1\n? b\n: 2\n", both(sets("0", "3"), sets("1", "4")), "a: !!str 3\n? b\n: 4\n"},
      {"{\"a\":1, \"b\":[2]}\n", sets("0", "3"), "{\"a\":3, \"b\":[2]}\n"},
      {"a: 1 # c\n", [](Yaml& root) { root.entries[0].key.value = "b: c"; }, "\"b: c\": 1 # c\n"},
      {"a: 1\n", [](Yaml& root) { root.entries[0].value.text.quoted = true; }, "a: \"1\"\n"},
  });
}

TEST(Splice, KeepsTheBreaksOfAScalar) {
  expect_splices({
      {"a: x # c\nb: 1\n", sets("0", "one\ntwo"), "a: |- # c\n  one\n  two\nb: 1\n"},
      {"a: [x]\n", sets("0.0", "one\ntwo"), "a: [\"one\\ntwo\"]\n"},
      {"a: |\n    one\n    two\n", sets("0", "one\nand\ntwo\n"), "a: |\n    one\n    and\n    two\n"},
      {"a: p + q\n   + p\n   + r\n", sets("0", "s + q + s + r"), "a: s + q\n   + s\n   + r\n"},
      {"a: p + q\n   + r\n   + p\n", sets("0", "F(p, 1) + q + r + F(p, 1)"), "a: F(p, 1) + q\n   + r\n   + F(p, 1)\n"},
      {"a: >-\n  p AND\n  q\nb: 1\n", sets("0", "p AND r"), "a: >-\n  p AND\n  r\nb: 1\n"},
      {"a: 'p\n  q'\n", sets("0", "p q's"), "a: 'p\n  q''s'\n"},
      {"a: p\n  q\nb: 1\n", sets("1", "2"), "a: p\n  q\nb: 2\n"},
      // The comment would be a line of a block.
      {"a: x\n    # c\n", sets("0", "one\ntwo"), "a: \"one\\ntwo\"\n    # c\n"},
  });
}

TEST(Splice, KeepsLineEndingsAndTheFilesFrame) {
  expect_splices({
      {"a: 1\nb: 2\r\nc: 3\n", sets("1", "4"), "a: 1\nb: 4\r\nc: 3\n"},
      {"a: 1\nb: 2\r\nc: 3\n", adds("", 2, "d", "4"), "a: 1\nb: 2\r\nd: 4\r\nc: 3\n"},
      {"\xEF\xBB\xBF---\r\na: 1", adds("", 1, "b", "2"), "\xEF\xBB\xBF---\r\na: 1\r\nb: 2"},
      {"%YAML 1.2\n---\na: 1\n...\n", adds("", 1, "b", "2"), "%YAML 1.2\n---\na: 1\nb: 2\n...\n"},
      {"# The file.\na: 1\nb: 2\n", removes("", 0), "# The file.\nb: 2\n"},
      {"", sends("", "{a: {b: [c, d]}, e: [{f: g}]}"), "a:\n  b: [c, d]\ne:\n  - f: g\n"},
      {"# Only this.", sends("", "{a: 1}"), "# Only this.\na: 1"},
      {"---\n", sends("", "{a: 1}"), "---\na: 1\n"},
      {"{}\n", adds("", 0, "a", "1"), "a: 1\n"},
      {"a: 1\n", removes("", 0), "{}\n"},
  });
}

TEST(Splice, AddsAnItemAfterItsSibling) {
  expect_splices({
      {"f:\n  - a  # c\n\n# Targets\nt: 1\n", adds("0", 1, "b", "x"), "f:\n  - a  # c\n  - b: x\n\n# Targets\nt: 1\n"},
      {"f:\n- a\n# Targets\nt: 1\n", adds("0", 1, "", "b"), "f:\n- a\n- b\n# Targets\nt: 1\n"},
      {"- a: 1\n", adds("0", 0, "b", "2"), "- b: 2\n  a: 1\n"},
      {"f: [ a,b ] # c\n", adds("0", 2, "d", "x"), "f: [ a,b,{d: x} ] # c\n"},
      {"f: [a,\n    b]\n", adds("0", 2, "", "c"), "f: [a,\n    b,\n    c]\n"},
      {"f: [\n  a,  # c\n]\n", adds("0", 1, "", "b"), "f: [\n  a,  # c\n  b,\n]\n"},
      {"f: []  # c\n", adds("0", 0, "", "a"), "f:  # c\n  - a\n"},
      {"s: {f: []}\n", adds("0.0", 0, "", "a"), "s: {f: [a]}\n"},
      {"s:\n    f:\n    - a\nt: {}\n", sends("1", "{g: [{b: c}]}"), "s:\n    f:\n    - a\nt:\n    g:\n    - b: c\n"},
      {"f: [a, {b: c}]\n", adds("0", 2, "d", std::string(110, 'x')),
       "f:\n  - a\n  - b: c\n  - d: " + std::string(110, 'x') + "\n"},
  });
}

TEST(Splice, RemovesAnItemWithItsOwnComments) {
  const std::string steps = "s:\n  # a\n  A: 1\n\n  # b\n  B:  # bb\n    x: 1\n    # in b\n\n  # c\n  C: 3\n\nt: 1\n";
  expect_splices({
      {steps, removes("0", 0), "s:\n  # b\n  B:  # bb\n    x: 1\n    # in b\n\n  # c\n  C: 3\n\nt: 1\n"},
      {steps, removes("0", 1), "s:\n  # a\n  A: 1\n\n  # c\n  C: 3\n\nt: 1\n"},
      {steps, removes("0", 2), "s:\n  # a\n  A: 1\n\n  # b\n  B:  # bb\n    x: 1\n    # in b\n\nt: 1\n"},
      {"- a\n# Section\n\n- b\n- c\n", removes("", 1), "- a\n# Section\n\n- c\n"},
      {"- a: 1\n  # b\n  b: 2\n", removes("0", 0), "# b\n- b: 2\n"},
      {"f:  # c\n  - a\n", removes("0", 0), "f: []  # c\n"},
      {"f: [ a, b, c ]\n", removes("0", 0), "f: [ b, c ]\n"},
      {"f: [a,  # a\n    b,  # b\n    c]\n", removes("0", 1), "f: [a,  # a\n    c]\n"},
      {"f: [a, b,  # both\n    c]\n", removes("0", 1), "f: [a,  # both\n    c]\n"},
  });
}

TEST(Splice, MovesAnItemWithItsOwnComments) {
  const std::string fields = "# a\n- a  # aa\n# n\n- N:  # nn\n    # f\n    f:\n      - b  # bb\n";
  expect_splices({
      {fields, moves("", 0, "0.0.0", 1),
       "# n\n- N:  # nn\n    # f\n    f:\n      - b  # bb\n      # a\n      - a  # aa\n"},
      {fields, moves("1.0.0", 0, "", 0), "- b  # bb\n# a\n- a  # aa\n# n\n- N:  # nn\n    # f\n    f: []\n"},
      {"A: 1\n\nB: 2\n\nC: 3\n", moves("", 2, "", 0), "C: 3\n\nA: 1\n\nB: 2\n"},
      {"- a: |\n    x\n\n    y\n- b:\n  - c\n", moves("", 0, "0.0", 1), "- b:\n  - c\n  - a: |\n      x\n\n      y\n"},
      {"f:\n  - F(a, b)\n  - c\ng: [d]\n", moves("0", 0, "1", 1), "f:\n  - c\ng: [d, \"F(a, b)\"]\n"},
      {"f:\n  - a # aa\n  - c\ng: [d] # g\n", moves("0", 0, "1", 1), "f:\n  - c\ng: # g\n  - d\n  - a # aa\n"},
      {"f: [a, {b: c}]\ng:\n  - d\n", moves("0", 1, "1", 0), "f: [a]\ng:\n  - b: c\n  - d\n"},
      {"f:\n  # a\n  a: 1 # aa\n  b: 2\ng:\n  - c\n", moves("0", 0, "1", 1),
       "f:\n  b: 2\ng:\n  - c\n  # a\n  - a: 1 # aa\n"},
      {"f:\n  b: 2\ng:\n  - c\n  # a\n  - a: 1 # aa\n", moves("1", 1, "0", 0),
       "f:\n  # a\n  a: 1 # aa\n  b: 2\ng:\n  - c\n"},
  });
}

TEST(Splice, LetsAScalarLiveOnAtAnotherDepth) {
  expect_splices({
      {"- a\n\n# p\n- price  # c\n", wraps("1", "cost"), "- a\n\n# p\n- cost: price  # c\n"},
      {"- a\n\n# p\n- cost: price  # c\n", sends("1", "price"), "- a\n\n# p\n- price  # c\n"},
      {"a: x.csv  # c\n", wraps("0", "path", true), "a: {path: x.csv}  # c\n"},
      {"a: x.csv  # c\n", sends("0", "{path: x.csv, header: false}"), "a:\n  path: x.csv  # c\n  header: false\n"},
      {"a:\n  path: x.csv  # c\n  header: false\n", sends("0", "x.csv"), "a: x.csv  # c\n"},
      {"link: id  # c\n", sends("0", "{id: Shop.id}"), "link:\n  id: Shop.id  # c\n"},
      {"where: a  # c\n", sends("0", "[a, b]"), "where: [a, b]  # c\n"},
  });
}

TEST(Splice, KeepsTheAliasesThatStillHold) {
  const std::string text = "a: &x {p: 1}  # c\nb: *x\nc: *x\n";
  const std::string merge = "a: &x {p: 1, q: 2}\nb:\n  <<: *x  # c\n  r: 3\n";
  expect_splices({
      {text, sets("1.0", "2"), "a: &x {p: 1}  # c\nb: {p: 2}\nc: *x\n"},
      {text, both(sets("0.0", "2"), sets("2.0", "2")), "a: &x {p: 2}  # c\nb: {p: 1}\nc: *x\n"},
      {text, removes("", 0), "b: {p: 1}\nc: {p: 1}\n"},
      {text, moves("", 0, "", 1), "b: {p: 1}\na: &x {p: 1}  # c\nc: *x\n"},
      {"- &x a\n# b\n- *x  # bb\n", moves("", 1, "", 0), "- &x a\n# b\n- *x  # bb\n"},
      {"f: [c]\ng: &x a\nh:\n  - *x  # b\n", moves("2", 0, "0", 1), "f:\n  - c\n  - a  # b\ng: &x a\nh: []\n"},
      {"- &x a\n", sets("0", "b\nc"), "- &x \"b\\nc\"\n"},
      {merge, sets("1.0", "4"), "a: &x {p: 1, q: 2}\nb:\n  <<: *x  # c\n  r: 4\n"},
      {merge, sets("1.1", "4"), "a: &x {p: 1, q: 2}\nb:\n  <<: *x  # c\n  r: 3\n  p: 4\n"},
      {merge, removes("1", 1), "a: &x {p: 1, q: 2}\nb:\n  r: 3\n  q: 2\n"},
      {"a:\n  <<: &x {p: 1}\nb:\n  <<: [*x]\nc: 1\n", sets("2", "2"), "a:\n  <<: &x {p: 1}\nb:\n  <<: [*x]\nc: 2\n"},
  });
}

TEST(Graft, FindsTheOldPartsInAFormsValue) {
  expect_splices({
      {"2025: a  # x\n2024: b\n", sends("", "{2024: c, 2025: a}"), "2025: a  # x\n2024: c\n"},
      {"2025: a  # x\n2024: b\n", sends("", "{2024: b, 2026: a}"), "2026: a  # x\n2024: b\n"},
      {"a: 1\n# b\nb: 2\n", sends("", "{a: 1, c: 2}"), "a: 1\n# b\nc: 2\n"},
      {"- a # 1\n- b # 2\n- c # 3\n", sends("", "[c, a, d]"), "- c # 3\n- a # 1\n- d # 2\n"},
      {"- a # 1\n- b # 2\n", sends("", "[b, c]"), "- b # 2\n- c\n"},
      {"a:\nb: '1'\n", sends("", "{a: '', b: 2}"), "a:\nb: '2'\n"},
      {"join: {inner: A}\n", sends("0", "[{inner: A}, {left: B}]"), "join:\n  - {inner: A}\n  - left: B\n"},
  });
}

TEST(Graft, KeepsTheFormOfFields) {
  const std::string map = "fields:\n  a: x  # 1\n\n  # 2\n  b: y\n";
  expect_splices({
      {map, sends("0", "[{a: x}, {b: z}, {c: w}]"), "fields:\n  a: x  # 1\n\n  # 2\n  b: z\n  c: w\n"},
      {map, sends("", "{fields: [{a: x}, {c: y}]}"), "fields:\n  a: x  # 1\n\n  # 2\n  c: y\n"},
      {map, sends("0", "[{a: x}, {b: y}, c]"), "fields:\n  - a: x  # 1\n\n  # 2\n  - b: y\n  - c\n"},
      {"fields:\n  - id\n  - a: x\n    b: y\n", sends("0", "[id, {a: x}, {c: w}, {b: z}]"),
       "fields:\n  - id\n  - a: x\n    c: w\n    b: z\n"},
      {"fields: [{a: x, b: y}]\n", sends("0", "[{a: x}, id, {b: y}]"), "fields: [{a: x}, id, {b: y}]\n"},
  });
}

TEST(Splice, TakesALongMapping) {
  std::string text = "fields:\n";
  for (int i = 0; i < 2500; ++i) text += fmt::format("  # about {0}\n  - f{0}: a + {0}\n", i);
  expect_splices({{text, sends("", text + "  - last\n"), text + "  - last\n"}});
}

}  // namespace
}  // namespace treefold
