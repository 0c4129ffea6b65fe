#include "unit/expr/compute.h"

#include <set>

#include "expr/evaluate.h"
#include "expr/syntax.h"
#include "expr/typing.h"
#include "unit/values/columns.h"
#include "values/gather.h"

namespace treefold::test {
namespace {

constexpr std::size_t kSpreadRows = 3;

// The later arguments of these decide the type, and so stay constants.
bool is_typed_by_constants(const std::string& name) {
  static const std::set<std::string> names{"TO_DECIMAL",    "TO_DATE", "PARSE_JSON", "ADD_TO_DATE",
                                           "SET_DATE_PART", "IN",      "INDEXOF",    ""};
  return names.contains(name);
}

class Binder {
 public:
  explicit Binder(const Columns& columns) : columns_(columns) {}

  // With `spread`, literals become columns.
  ExprPtr bind(const Syntax& syntax, bool spread) {
    if (syntax.form == Syntax::Form::name) return add(columns_.at(syntax.name), syntax.span, "column " + syntax.name);
    if (syntax.form == Syntax::Form::literal) {
      return spread ? add(repeat(syntax.value, kSpreadRows), syntax.span, {})
                    : make_constant(syntax.value, syntax.span);
    }
    std::vector<ExprPtr> args;
    std::vector<std::string> aliases;
    for (const Syntax& arg : syntax.args) {
      args.push_back(bind(arg, spread && (args.empty() || !is_typed_by_constants(syntax.name))));
      aliases.push_back(arg.alias);
    }
    if (syntax.form == Syntax::Form::index) return make_index(args[0], args[1], syntax.span);
    if (syntax.form == Syntax::Form::call) return make_call(syntax.name, args, syntax.span, aliases);
    return make_cast(args[0], syntax.type, syntax.name == "CAST" ? CastMode::rounding : CastMode::or_null, syntax.span);
  }

  [[nodiscard]] FramePtr frame(std::size_t size) const { return std::make_shared<const Frame>(size, bindings_); }

 private:
  ExprPtr add(const Column& column, const Span& span, std::string origin) {
    const auto slot = static_cast<Slot>(bindings_.size());
    bindings_[slot] = Binding::of(column);
    return make_slot(slot, column.type, span, std::move(origin));
  }

  const Columns& columns_;
  Bindings bindings_;
};

std::string run(std::string_view expression, const Columns& columns, std::size_t size, bool spread) {
  try {
    Binder binder(columns);
    const ExprPtr expr = binder.bind(parse_expression(text_of(expression)), spread);
    Context context;
    const Column result = Evaluator(context).values(*expr, binder.frame(size));
    EXPECT_TRUE(same_type(*result.type, *expr->type)) << expression;
    std::string shown = json_of(result);
    for (const Diagnostic& warning : context.take_warnings()) shown += " " + warning.message;
    return shown;
  } catch (const Error& error) {
    return fmt::format("{}: {}; {}", error.fault() == Fault::data ? "data" : "mapping", error.what(),
                       error.diagnostics().front().hint);
  }
}

bool is_fault(std::string_view result) { return result.starts_with("data: ") || result.starts_with("mapping: "); }

void expect_result(std::string_view expression, const std::string& result, std::string_view expected) {
  EXPECT_EQ(is_fault(expected) ? result.substr(0, expected.size()) : result, expected) << expression << "\n" << result;
}

}  // namespace

Text text_of(std::string_view expression) {
  const std::string text(expression);
  return {text, {std::make_shared<const SourceText>("test", text), 0, text.size()}};
}

ExprPtr bind_text(std::string_view expression, const Columns& columns) {
  return Binder(columns).bind(parse_expression(text_of(expression)), false);
}

std::string compute(std::string_view expression, const Columns& columns) {
  return run(expression, columns, columns.begin()->second.size, false);
}

std::string compute(std::string_view expression) {
  std::string folded = run(expression, {}, 1, false);
  const std::string spread = run(expression, {}, kSpreadRows, true);
  if (is_fault(folded)) {
    EXPECT_TRUE(is_fault(spread)) << expression;
    return folded;
  }
  const std::string value = folded.substr(1, folded.size() - 2);
  EXPECT_EQ(spread, fmt::format("[{0},{0},{0}]", value)) << expression;
  return value;
}

void expect_values(const Cases& cases) {
  for (const auto& [expression, expected] : cases) expect_result(expression, compute(expression), expected);
}

void expect_columns(const Columns& columns, const Cases& cases) {
  for (const auto& [expression, expected] : cases) expect_result(expression, compute(expression, columns), expected);
}

}  // namespace treefold::test
