// The YAML tree, its places, and the errors that point at them.
#include "base/yaml.h"

#include <gtest/gtest.h>

#include "base/errors.h"
#include "base/strings.h"

namespace treefold {
namespace {

std::string outline(const Yaml& yaml) {
  if (yaml.form == Yaml::Form::nothing) return "_";
  if (yaml.is_scalar()) return yaml.text.quoted ? enclose(yaml.text.value, '\'') : yaml.text.value;
  std::vector<std::string> parts;
  for (const Yaml& item : yaml.items) parts.push_back(outline(item));
  for (const YamlEntry& entry : yaml.entries) parts.push_back(entry.key.value + "=" + outline(entry.value));
  return "(" + join(parts, " ") + ")";
}

template <class Step>
Diagnostic failure_of(const Step& step) {
  try {
    step();
  } catch (const Error& error) {
    return error.diagnostics().front();
  }
  return {.code = "none", .span = MappingPlace{}};
}

TEST(Yaml, KeepsOrderQuotesAndNullWords) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "_"},
      {"b: 1\na: [x, \"y\"]", "(b=1 a=(x 'y'))"},
      {"a: null\nb:\nc: NULL\nd: [~, Null]", "(a=null b=_ c=NULL d=(~ Null))"},
      {"a:\nnull: 1", "(a=_ null=1)"},
      {"a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}", "(a=(p=1 q=2) b=(q=3 p=1))"},
      {"\xEF\xBB\xBF"
       "a: 'é'\r\nb: null\r\n",
       "(a='é' b=null)"},
      {"a: >-\n  x\n  y\n", "(a=x y)"}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(outline(parse_yaml("m", text)), expected) << text;
}

TEST(Yaml, ErrorsPointAtTheirPlace) {
  const std::pair<const char*, const char*> cases[] = {{"a: 1\nb: {é: 1, é: 2}", "repeated-key 2:11"},
                                                       {"a: 1\n---\nb: 2", "yaml 2:1"},
                                                       {"a: &x [*x]", "yaml 1:8"},
                                                       {"a: b: c", "yaml 1:5"},
                                                       {"a: \xFF", "yaml 1:4"}};
  for (const auto& [text, expected] : cases) {
    const Diagnostic failure = failure_of([&] { parse_yaml("m", text); });
    EXPECT_EQ(fmt::format("{} {}:{}", failure.code, failure.span->line, failure.span->column), expected) << text;
  }
}

TEST(Yaml, RefusesWhatGrowsWithoutBound) {
  std::string text = "a0: &a0 " + std::string(1000, 'x');
  for (int i = 1; i < 40; ++i) text += fmt::format("\na{0}: &a{0} [*a{1}, *a{1}]", i, i - 1);
  EXPECT_EQ(failure_of([&] { parse_yaml("m", text); }).code, "mapping-too-large");
  EXPECT_EQ(failure_of([] { parse_yaml("m", std::string(100000, '[')); }).code, "yaml");
}

TEST(Yaml, UnknownKeyIsShownWithTheNearestOne) {
  const std::vector<std::string> known = {"path", "format"};
  const Yaml yaml = parse_yaml("m.yaml", "path: x\nfromat: csv\n");
  EXPECT_EQ(render(failure_of([&] { yaml.allow_keys(known, "a source"); })),
            "error: a source has no option 'fromat'\n"
            "  m.yaml:2:1\n"
            "    2 | fromat: csv\n"
            "      | ^^^^^^ did you mean 'format'?\n");
}

TEST(Yaml, FindsAPartOfAValueWhereItWasWritten) {
  for (const std::string text :
       {"a: x + yy", "a: \"x + yy\"", "a: 'x ''+'' yy'", "a: >\n  x +\n  yy\n", "a: &yy x + yy"}) {
    const Text value = parse_yaml("m", text).find("a")->text;
    const Span span = value.span_of(value.value.find("yy"), 2);
    EXPECT_EQ(span.offset, text.rfind("yy")) << text;
    EXPECT_EQ(span.length, 2) << text;
  }
}

TEST(Yaml, SpeltTextReadsBack) {
  for (const char* text :
       {"a b", "", "null", "~", "a: b", "*", "a,b", "it's \"x\"", "a\\b\n", " a", "é", "- a", "a #b"}) {
    EXPECT_EQ(parse_yaml("m", "[" + spell_yaml(text) + "]").items.at(0).as_text().value, text);
    EXPECT_EQ(parse_yaml("m", "k: " + spell_yaml(text)).find("k")->as_text().value, text);
  }
}

}  // namespace
}  // namespace treefold
