#include <gtest/gtest.h>

#include "base/errors.h"
#include "base/strings.h"
#include "expr/syntax.h"
#include "unit/expr/compute.h"
#include "values/print.h"
#include "values/type_text.h"

namespace treefold::test {
namespace {

std::string show(const Syntax& syntax) {
  std::vector<std::string> args;
  args.reserve(syntax.args.size());
  for (const Syntax& arg : syntax.args) args.push_back(show(arg) + (arg.alias.empty() ? "" : " as " + arg.alias));
  switch (syntax.form) {
    case Syntax::Form::literal:
      return show_value(syntax.value, 0);
    case Syntax::Form::param:
      return "$$" + syntax.name;
    case Syntax::Form::name:
      return syntax.name;
    case Syntax::Form::member:
      return args[0] + "/" + syntax.name;
    case Syntax::Form::index:
      return fmt::format("{}[{}]", args[0], args[1]);
    case Syntax::Form::star:
      return "*";
    default:
      if (syntax.type) args.push_back(type_name(*syntax.type));
      return fmt::format("{}({}{})", syntax.name, syntax.distinct ? "distinct " : "", join(args, ", "));
  }
}

std::string parse(std::string_view text) {
  try {
    return show(parse_expression(text_of(text)));
  } catch (const Error& error) {
    return fmt::format("{}: {}", error.diagnostics().front().span->column, error.what());
  }
}

std::string times(std::size_t count, std::string_view text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(Parser, ReadsEveryForm) {
  for (const auto& [text, tree] : Cases{
           {"a or b and not c = d || e + f * -g.h[0]", "OR(a, AND(b, NOT(=(c, ||(d, +(e, *(f, NEGATE(g/h[0]))))))))"},
           {"a - b - c <> -x * y", "!=(-(-(a, b), c), *(NEGATE(x), y))"},
           {"a AND b AND c OR NOT d AND e", "OR(AND(a, b, c), AND(NOT(d), e))"},
           {"a not between 1 and 2 and b is not null", "AND(NOT(BETWEEN(a, 1, 2)), NOT(ISNULL(b)))"},
           {"a NOT IN (1, .5) OR in(a, 2)", "OR(NOT(IN LIST(a, 1, 0.5)), in(a, 2))"},
           {"CASE end WHEN date THEN order ELSE sum END", "CASE OF(end, date, order, sum)"},
           {R"(Amount."@id".in.2020 -- note)", "Amount/@id/in/2020"},
           {R"("a ""b""" || 'it''s' || $$p)", R"(||(a "b", 'it's', $$p))"},
           {R"(:fld.{In put.order."a.b"}.c[1,3])", "SLICE(In put/order/a.b/c, 1, 3)"},
           {":UDF.net(x) + COUNT(*, c) + Count(distinct y)", "+(+(net(x), COUNT(*, c)), Count(distinct y))"},
           {"try_cast(a as array<decimal(5,2)>)[0]", "TRY_CAST(a, array<decimal(5,2)>)[0]"},
           {"STRUCT(1e3 AS a, DATE '2020-10-01')", "STRUCT(1000 as a, '2020-10-01')"},
       }) {
    EXPECT_EQ(parse(text), tree);
  }
}

TEST(Parser, PointsAtTheFault) {
  for (const auto& [text, fault] : Cases{
           {"", "1: expected a value, but the expression ends here"},
           {"IIF(a", "6: expected ')', but the expression ends here"},
           {"a == b", "3: expected an operator or the end of the expression, but found '=='"},
           {"Unit Price", "6: expected an operator or the end of the expression, but found 'Price'"},
           {"a + when", "5: expected a value, but found 'when'"},
           {"'é' || 'x", "8: this quote is never closed"},
           {"1 + 2nd", "5: '2nd' is not a number"},
           {"1e999", "1: '1e999' is out of range for double"},
           {"DATE '2021-02-29'", "6: '2021-02-29' is not an ISO 8601 date"},
           {"$parent", "1: expected a value, but found '$parent'"},
           {":fld.{a.}", "9: expected a name, but found '}'"},
       }) {
    EXPECT_EQ(parse(text), fault);
  }
}

TEST(Parser, FindsPlacesThroughYamlQuotes) {
  const std::string written = "'''it''''s'' || \n  name'";
  const Syntax syntax =
      parse_expression({"'it''s' || name", {std::make_shared<const SourceText>("", written), 0, written.size()}, true});
  EXPECT_EQ(written.substr(syntax.args[1].span.offset, syntax.args[1].span.length), "name");
}

TEST(Parser, ReadsSourcesOrdersAndWildcards) {
  EXPECT_EQ(parse_source(text_of("SPLIT(tags, ',') as tag")).alias, "tag");
  EXPECT_EQ(parse_source(text_of("$group")).name, "$group");
  const OrderSyntax order = parse_order(text_of("desc DESC nulls first"));
  EXPECT_TRUE(order.key.name == "desc" && order.descending && order.nulls_first);
  EXPECT_FALSE(parse_wildcard(text_of("*"))->path);
  EXPECT_TRUE(parse_wildcard(text_of("a.b.**"))->deep);
  EXPECT_EQ(show(*parse_wildcard(text_of(":fld.{a.b}.*"))->path), "a/b");
  EXPECT_FALSE(parse_wildcard(text_of("a * b")));
}

TEST(Parser, LimitsNestingButNotChains) {
  for (const auto& [before, after] : Cases{{"(", ")"}, {"ABS(", ")"}, {"- ", ""}, {"", "*1"}, {"1*(", ")"}}) {
    EXPECT_EQ(compute(times(1000, before) + "1" + times(1000, after)), "1") << before;
    for (const std::size_t levels : {1001, 100'000}) {
      EXPECT_TRUE(parse(times(levels, before) + "1" + times(levels, after)).ends_with("1,000 levels at most"));
    }
  }
  EXPECT_EQ(compute("LENGTH('a'" + times(5000, " || 'a'") + ")"), "5001");
  EXPECT_EQ(compute(times(5000, "1 = 2 OR ") + "TRUE"), "true");
}

}  // namespace
}  // namespace treefold::test
