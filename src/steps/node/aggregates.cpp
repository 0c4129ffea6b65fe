// The part of ExprBinder that decides what an aggregate runs over: the elements of arrays, or the rows of a group.
#include "expr/aggregate.h"
#include "expr/coerce.h"
#include "expr/informatica.h"
#include "expr/typing.h"
#include "steps/keys.h"
#include "steps/node/expressions.h"
#include "steps/observer.h"
#include "values/gather.h"

namespace treefold {
namespace {

// The value of a nested thing is not needed to count it.
void count_rows_instead(std::vector<ExprPtr>& args, const Span& span) {
  args.front() = make_call("NOT", {make_call("ISNULL", {args.front()}, span)}, span);
  if (args.size() == 2) args = {make_call("AND", args, span)};
}

std::vector<const Level*> levels_read(const Expr& expr, const Viewpoint& from) {
  std::vector<const Level*> levels;
  for (const Slot slot : free_slots_of(expr)) {
    if (const Level* level = find_level(from, slot).level) levels.push_back(level);
  }
  return levels;
}

// Why the aggregate cannot run over the rows of its node.
std::optional<Error> refusal_of_rows(const Expr& aggregate, const Viewpoint& from) {
  for (const Viewpoint* view = &from; view != nullptr; view = view->outer()) {
    const OutputField* field = nullptr;
    for (const Slot slot : free_slots_of(aggregate)) {
      const auto output = std::ranges::find(view->scope->outputs, slot, &OutputField::slot);
      if (field == nullptr && output != view->scope->outputs.end()) field = &*output;
    }
    if (field != nullptr) {
      return mapping_error("aggregate-of-field", aggregate.span,
                           fmt::format("the field {} has one value for the whole group, so {} cannot run over it",
                                       field->name, aggregate.name))
          .with_hint("aggregate the source's columns, or an array");
    }
    if (view->scope != from.scope->rows) continue;
    if (view->phase != Phase::rows) break;
    return mapping_error("misplaced-aggregate", aggregate.span,
                         fmt::format("{} runs over rows, and they are not grouped yet at this point", aggregate.name))
        .with_hint("a condition on an aggregate goes in 'having'");
  }
  return std::nullopt;
}

// An open aggregate that cannot be meant for the node's rows is meant for an array that has one element today.
bool is_for_each_row(const Expr& open, const Viewpoint& from, const StepState& step) {
  const Scope* rows = from.scope->rows;
  if (rows->node != nullptr && !rows->node->group_by.empty()) return false;
  if (refusal_of_rows(open, from) || step.grouping_of(*rows->node) == Grouped::never) return true;
  const std::vector<const Level*> levels = levels_read(open, from);
  return !levels.empty() && std::ranges::count(levels, rows, &Level::owner) == 0;
}

// Throws NowGrouped unless the node is known to be grouped.
Expansion rows_of_group(const Expr& aggregate, bool is_open, const Viewpoint& from, const StepState& step) {
  if (std::optional<Error> refusal = refusal_of_rows(aggregate, from)) throw std::move(*refusal);
  const NodeSyntax& node = *from.scope->rows->node;
  const bool may_split = is_open && (!takes_one_row(node) || node.limit);
  const Grouped needed = may_split ? Grouped::perhaps : Grouped::surely;
  if (node.group_by.empty() && step.grouping_of(node) < needed) throw NowGrouped(&node, needed);
  return group_members(*from.scope->rows);
}

// In a grouped node, the arrays of all the group's rows count.
std::optional<Expansion> rows_that_hold(const Expr& list, const Viewpoint& from) {
  const Level* anchor = nullptr;
  for (const Level* level : levels_read(list, from)) {
    if (level->owner->group && (anchor == nullptr || level->slot > anchor->slot)) anchor = level;
  }
  return anchor == nullptr ? std::nullopt : std::optional(group_members(*anchor->owner, anchor));
}

Diagnostic one_or_many_warning(const Expr& aggregate, std::string_view today, std::string_view otherwise) {
  return warning("one-or-many", aggregate.span,
                 fmt::format("{} {}, since nothing on its path is always an array in this input; {}", aggregate.name,
                             today, otherwise),
                 "say in the source's `types` whether that field is an array, or else a struct or json");
}

// For an aggregate over rows whose path passes through what may be an array on another day.
void note_doubt(const Expr& aggregate, const Viewpoint& from, StepState& step) {
  Scope& rows = *from.scope->rows;
  if (!rows.doubt) {
    rows.doubt =
        one_or_many_warning(aggregate, "gives one total for all records", "over an array, each would get its own");
  }
  const std::vector<const Level*> levels = levels_read(aggregate, from);
  const auto is_row = [&](const Level* level) {
    return std::ranges::any_of(rows.sources,
                               [&](const SourceView& source) { return source.levels.back().slot == level->slot; });
  };
  if (levels.empty() || std::ranges::any_of(levels, is_row)) return;
  step.warnings.push_back(one_or_many_warning(aggregate, "counts a value once for each row below it",
                                              "an array's elements would count once each"));
}

// Gives `mixed` as it is, with a warning where it holds an array.
ExprPtr watched_for_arrays(ExprPtr mixed, const Expr& aggregate) {
  Expr call{.form = Expr::Form::call, .type = mixed->type, .span = aggregate.span, .name = "AS ONE VALUE"};
  call.args = {std::move(mixed)};
  call.kernel = [doubt = one_or_many_warning(aggregate, "takes an array as one value",
                                             "otherwise it would run over the elements")](const Call& in) {
    const Column& values = in.args.front();
    for (std::size_t row = 0; row < values.size; ++row) {
      if (values.is_missing(row) || !values.text(row).starts_with('[')) continue;
      in.warn(doubt, row, 0);
      break;
    }
    return absent_as_null(values);
  };
  return share(std::move(call));
}

}  // namespace

ExprPtr ExprBinder::bind_aggregate(const Syntax& call, const Aggregate& aggregate) {
  if (descent_ != nullptr) {
    throw mapping_error("nested-aggregate", call.span, "an aggregate cannot stand inside another")
        .with_hint("compute the inner one in a field of an array, and aggregate that field");
  }
  try {
    return bind_aggregate(call, aggregate, {});
  } catch (const Error& error) {
    if (error.diagnostics().front().code != "unrelated-arrays") throw;
    // `json` beside another array can only be meant as one object.
    return bind_aggregate(call, aggregate, {.enters_json = false});
  }
}

ExprPtr ExprBinder::bind_aggregate(const Syntax& call, const Aggregate& aggregate, Descent descent) {
  ExprBinder inner = *this;
  inner.descent_ = &descent;
  bool counts_rows = !call.args.empty() && call.args.front().form == Syntax::Form::star;
  Expr draft{.form = Expr::Form::aggregate, .span = call.span, .name = std::string(aggregate.name)};
  std::vector<ExprPtr>& args = draft.args;
  for (const Syntax& arg : std::span(call.args).subspan(counts_rows ? 1 : 0)) {
    const bool is_value = aggregate.takes_any_value && !counts_rows && args.size() < aggregate.arity;
    args.push_back(inner.bind(arg, is_value ? Arrays::enter_one : Arrays::enter_all));
    if (is_value || (aggregate.name == "COUNT" && args.size() == 1)) args.back() = as_written(args.back());
  }
  draft.expansions = descent.expansions;

  const bool is_open = !descent.has_array() && descent.repeats != Repeats::no;
  const bool is_over_rows = !descent.has_array() && !(is_open && is_for_each_row(draft, *from_, *step_));
  const std::optional<Expansion> rows =
      is_over_rows ? rows_of_group(draft, is_open, *from_, *step_)
                   : rows_that_hold(descent.has_array() ? *descent.expansions.front().list : draft, *from_);
  if (BindObserver* observer = BindObserver::current())
    observer->over_rows(call.span, is_over_rows || rows ? from_->scope->rows : nullptr);
  const bool may_be_one_row =
      is_open && (!is_over_rows || step_->grouping_of(*from_->scope->rows->node) == Grouped::perhaps_beside_columns);
  const bool ends_at_json = !counts_rows && !args.empty() && args.front()->type->kind == Kind::json;
  if (ends_at_json && may_be_one_row && descent.enters_json) {
    args.front() = inner.walker().only_element(args.front(), /*may_enter=*/true);
    descent.repeats = Repeats::perhaps_on_path;
  } else if (ends_at_json && is_mixture(*args.front()->type) && !is_constant(args.front())) {
    args.front() = watched_for_arrays(args.front(), draft);
  }
  if (is_over_rows && descent.repeats == Repeats::perhaps_on_path) note_doubt(draft, *from_, *step_);

  if (aggregate.name == "COUNT" && !counts_rows && !call.distinct && !args.empty() && args.front()->type->is_nested()) {
    count_rows_instead(args, call.span);
    counts_rows = true;
  }
  if (step_->catalog.language().dialect() == Dialect::informatica && args.size() > (counts_rows ? 0 : aggregate.arity))
    args.back() = number_as_condition(args.back());
  Expr result = make_aggregate(aggregate, std::move(args), counts_rows, call.distinct, call.span);
  if (rows) result.expansions = {*rows};
  result.expansions.insert(result.expansions.end(), descent.expansions.begin(), descent.expansions.end());
  return share(std::move(result));
}

}  // namespace treefold
