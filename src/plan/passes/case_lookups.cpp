// A CASE or DECODE that starts by turning the values of one subject into constants, as a table of codes does, finds the
// branch by hash. Otherwise each row would be compared with each value in turn.
#include <unordered_map>

#include "expr/coerce.h"
#include "expr/typing.h"
#include "plan/passes/passes.h"
#include "values/gather.h"

namespace treefold {
namespace {

bool is_value(const ExprPtr& expr) { return is_constant(expr) && !expr->value.is_missing(0); }

// As `subject = 'a'` and `subject IN ('a', 'b')` do.
bool tests_for_values(const Expr& condition, const Expr& subject) {
  return condition.comparison == Comparison::equal && same_expr(*condition.args.front(), subject) &&
         std::ranges::all_of(std::span(condition.args).subspan(1), is_value);
}

ExprPtr with_lookup(const ExprPtr& choice) {
  constexpr std::size_t kLeastBranches = 4;
  if (choice->form != Expr::Form::choice || !choice->args.front()->comparison) return choice;
  std::vector<ExprPtr> search{choice->args.front()->args.front()};
  std::vector<Column> results{missing_column(choice->type, 1)};  // INDEXOF counts from 1
  std::span rest = choice->args;
  for (; rest.size() > 1 && tests_for_values(*rest[0], *search.front()) && is_constant(rest[1]);
       rest = rest.subspan(2)) {
    search.insert(search.end(), rest[0]->args.begin() + 1, rest[0]->args.end());
    results.resize(search.size(), rest[1]->value);
  }
  if (choice->args.size() - rest.size() < 2 * kLeastBranches) return choice;

  const Span& span = choice->span;
  const ExprPtr place = make_shared_value(make_call("INDEXOF", std::move(search), span));
  Vec<Offset> offsets(2, 0);
  offsets[1] = std::ssize(results);
  const ExprPtr table =
      make_constant(list_column(array_type(choice->type), std::move(offsets), concatenate(std::move(results))), span);
  Expr lookup = *choice;
  lookup.args = {make_call(">", {place, integer_constant(0)}, span),
                 share({.form = Expr::Form::element, .type = choice->type, .span = span, .args = {table, place}})};
  lookup.args.insert(lookup.args.end(), rest.begin(), rest.end());
  return share(std::move(lookup));
}

}  // namespace

void look_up_cases(LogicalSelect& select) {
  // An expression that stands in several places must stay one.
  std::unordered_map<ExprPtr, ExprPtr> rewritten;
  const std::function<ExprPtr(const ExprPtr&)> rewrite = [&](const ExprPtr& expr) {
    if (const auto known = rewritten.find(expr); known != rewritten.end()) return known->second;
    return rewritten[expr] = with_lookup(with_parts(expr, rewrite));
  };
  change_ops(select.ops, [&](Op& op) {
    if (!std::holds_alternative<Join>(op.what)) change_exprs(op, rewrite);
  });
}

}  // namespace treefold
