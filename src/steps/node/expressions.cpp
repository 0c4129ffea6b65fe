#include "steps/node/expressions.h"

#include "base/strings.h"
#include "expr/aggregate.h"
#include "expr/coerce.h"
#include "expr/date_slips.h"
#include "expr/function.h"
#include "expr/informatica.h"
#include "expr/typing.h"
#include "expr/windows/functions.h"
#include "steps/keys.h"
#include "steps/node/names.h"
#include "steps/observer.h"

namespace treefold {
namespace {

// Of a call that has been typed: warns for each set of arguments that it tests for equality.
void warn_of_equalities(std::string_view name, std::span<const ExprPtr> args, const Span& span, StepState& step) {
  constexpr std::array<std::string_view, 6> kCompareAll{"=", "!=", "NULLIF", "IN", "IN LIST", "INDEXOF"};
  if (std::ranges::count(kCompareAll, name) > 0) {
    warn_if_compared_as_text(args, span, step.warnings);
  } else if (name == "DECODE" || name == "CASE OF") {
    std::vector<ExprPtr> compared{args.front()};
    for (std::size_t i = 1; i + 1 < args.size(); i += 2) compared.push_back(args[i]);
    warn_if_compared_as_text(compared, span, step.warnings);
  } else if ((name == "CONTAINS" && args[0]->type->is_list()) || (name == "[]" && args[0]->type->kind == Kind::map)) {
    warn_if_compared_as_text(std::array{any_element_of(*args[0]), args[1]}, span, step.warnings);
  }
}

Error unknown_function_error(const Syntax& call, const Language& language) {
  const std::string name = ascii_upper(call.name);
  if (const WindowFunction* window = find_window_function(name)) {
    return mapping_error("bad-window", call.span, fmt::format("{} needs OVER", window->name))
        .with_hint(fmt::format("write {} OVER (PARTITION BY ... ORDER BY ...), or OVER () for the rows as they come",
                               window->signature));
  }
  Error error = mapping_error("unknown-function", call.name_span, fmt::format("no function '{}'", call.name));
  if (name == "NVL" || name == "IFNULL") return error.with_candidates({"COALESCE"});
  constexpr std::array<std::string_view, 7> kParts{"YEAR", "QUARTER", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"};
  if (std::ranges::count(kParts, name) > 0)
    return error.with_hint(fmt::format("write GET_DATE_PART(date, '{}')", name));
  std::vector<std::string> known = language.function_names();
  for (const WindowFunction& function : kWindowFunctions) known.emplace_back(function.name);
  for (const Function& function : all_functions()) known.emplace_back(function.name);
  for (const Aggregate& aggregate : all_aggregates()) known.emplace_back(aggregate.name);
  known.insert(known.end(), {"POSITION", "ROW_ID", "CUME", "MOVINGSUM", "MOVINGAVG"});
  return error.with_candidates(nearest_names(call.name, known));
}

// Columns of two rows, as a join compares them.
bool are_keys(std::span<const ExprPtr> args) {
  const std::optional<Origin> a = origin_of(*as_written(args[0]));
  const std::optional<Origin> b = origin_of(*as_written(args[1]));
  return a && b && a->base != b->base;
}

}  // namespace

ExprPtr bind_equality(ExprPtr a, ExprPtr b, const Span& span, StepState& step) {
  std::vector<ExprPtr> args{std::move(a), std::move(b)};
  if (auto warning = settle_keys(args, span, step.catalog)) step.warnings.push_back(std::move(*warning));
  ExprPtr equality = make_call("=", args, span);
  warn_if_compared_as_text(args, span, step.warnings);
  return equality;
}

ExprPtr ExprBinder::bind_condition(const Syntax& syntax) {
  const ExprPtr value = bind(syntax);
  return as_condition(step_->catalog.language().dialect() == Dialect::informatica ? number_as_condition(value) : value);
}

ExprPtr ExprBinder::bind(const Syntax& syntax, Arrays arrays) {
  ExprPtr value = bind_whole(syntax);
  if (descent_ == nullptr || arrays == Arrays::keep) return as_number(std::move(value));
  if (arrays == Arrays::enter_one && value->type->is_list() && is_reference(*value)) value = walker().element_of(value);
  while (arrays == Arrays::enter_all && value->type->kind == Kind::array) value = walker().element_of(value);
  value = walker().only_element(std::move(value), /*may_enter=*/false);
  const bool is_path = syntax.form == Syntax::Form::name || syntax.form == Syntax::Form::member;
  if (is_path && !walker().is_element(*value) && !value->type->is_list()) {
    const Repeats repeats = value->type->kind == Kind::json ? Repeats::perhaps : value->repeats;
    descent_->repeats = std::max(descent_->repeats, repeats);
  }
  return as_number(std::move(value));
}

ExprPtr ExprBinder::bind_whole(const Syntax& syntax) {
  switch (syntax.form) {
    case Syntax::Form::literal:
      return make_constant(syntax.value, syntax.span);
    case Syntax::Form::name:
    case Syntax::Form::member: {
      const Path path(syntax);
      ExprPtr value = walker().walk(bind_root(path), path);
      const bool is_unknown = is_constant(value) && may_repeat(*value);
      if (is_unknown && descent_ == nullptr && from_->phase != Phase::rows)
        from_->scope->rows->has_unknown_columns = true;
      return value;
    }
    case Syntax::Form::index: {
      const std::array args{bind_whole(syntax.args[0]), bind(syntax.args[1])};
      step_->catalog.need_whole_type(*args[0]->type);
      ExprPtr result = make_index(args[0], args[1], syntax.span);
      warn_of_equalities("[]", args, syntax.span, *step_);
      return result;
    }
    case Syntax::Form::cast: {
      const bool takes_arrays = syntax.type->is_list() || syntax.type->kind == Kind::json;
      return make_cast(bind(syntax.args[0], takes_arrays ? Arrays::keep : Arrays::enter_all), syntax.type,
                       syntax.name == "CAST" ? CastMode::rounding : CastMode::or_null, syntax.span);
    }
    case Syntax::Form::call:
      return bind_call(syntax);
    case Syntax::Form::window:
      return window_value(syntax);
    default:
      throw mapping_error("misplaced-star", syntax.span, "* stands only in COUNT(*)");
  }
}

ExprPtr ExprBinder::window_value(const Syntax& window) const {
  const Scope& rows = *from_->scope->rows;
  if (BindObserver* observer = BindObserver::current()) observer->over_rows(window.span, &rows);
  const auto found = rows.windows.find(&window);
  if (found != rows.windows.end() && descent_ == nullptr) return found->second;
  if (rows.bind_output && !rows.takes_windows) {
    throw mapping_error("misplaced-window", window.span,
                        "windows come after joins, `where`, `group_by` and `having`, which cannot use them")
        .with_hint("to keep rows by a window, use `qualify`, as in qualify: ROW_NUMBER() OVER (PARTITION BY id) = 1");
  }
  throw mapping_error("misplaced-window", window.span, "a window cannot stand here")
      .with_hint(rows.takes_windows ? "give it a field of its own, and name that here"
                                    : "give it a field in a `from` step, and read that step here");
}

Found ExprBinder::bind_root(const Path& path) {
  const Syntax& root = *path.root;
  if (root.form != Syntax::Form::name) return {.value = bind_whole(root)};
  if (is_named(root, kMatchName)) {
    if (from_->scope->match) return {.value = from_->scope->match};
    throw mapping_error("misplaced-match", root.span,
                        "@ is what the path of an `update` has matched, and stands only in that edit's `value`")
        .with_hint("to pick among the matches, put a filter in the path, as in $.items[?@.qty > 1]");
  }
  const NameUse use{.is_dotted = !path.steps.empty(), .in_aggregate = descent_ != nullptr};
  if (Found found = look_up(root, use, *from_, *step_)) {
    if (BindObserver* observer = BindObserver::current()) observer->reference(path, found, *from_);
    if (auto warning = found.value ? shadowing_warning(root, *found.value, *from_) : std::nullopt) {
      step_->warnings.push_back(std::move(*warning));
    }
    return found;
  }
  if (ExprPtr value = bind_own_field(root)) {
    if (BindObserver* observer = BindObserver::current()) observer->reference(path, {}, *from_);
    return {.value = std::move(value)};
  }
  if (is_time_of_run(root.name)) return {.value = make_call(root.name, {}, root.span)};
  if (!sees_shapeless_source(*from_)) throw unknown_field_error(root, use, *from_, *step_);
  return {.value = unknown_value(root.span)};
}

// Before the fields are computed, a name that nothing else has may stand for a field's expression.
ExprPtr ExprBinder::bind_own_field(const Syntax& name) {
  const NodeSyntax* node = from_->scope->node;
  if (from_->phase != Phase::rows || node == nullptr || !node->fields) return nullptr;
  for (const FieldSyntax& field : *node->fields) {
    if (!field.value || field.is_copy || field.is_fragment || field.null_if || field.omit_if ||
        !equal_ignoring_case(field.name.value, name.name) || std::ranges::count(inlined_, &field) > 0) {
      continue;
    }
    Scope& scope = *from_->scope;
    ExprPtr& known = (descent_ != nullptr ? descent_->named_early : scope.named_early)[{&field, scope.sources.size()}];
    if (known) return known;
    const auto drawn = std::ranges::find(scope.drawn, &field, &decltype(scope.drawn)::value_type::first);
    if (drawn != scope.drawn.end()) return make_slot(drawn->second.slot, drawn->second.value->type, name.span);
    inlined_.push_back(&field);
    ExprPtr value = bind(*field.value);
    inlined_.pop_back();
    if (field.type) value = make_cast(value, field.type, CastMode::exact, field.type_span);
    if (!value->is_volatile) return known = make_shared_value(std::move(value));
    // It is computed apart from any aggregate that names it.
    if (descent_ != nullptr) return ExprBinder(*from_, *step_).bind_own_field(name);
    const Compute& compute = scope.drawn.emplace_back(&field, Compute{step_->new_slot(), std::move(value)}).second;
    return make_slot(compute.slot, compute.value->type, name.span);
  }
  return nullptr;
}

bool ExprBinder::is_unknown_name(const Syntax& syntax) {
  return syntax.form == Syntax::Form::name && !is_named(syntax, kMatchName) && !look_up(syntax, {}, *from_, *step_) &&
         !is_time_of_run(syntax.name) && !sees_shapeless_source(*from_);
}

ExprPtr ExprBinder::bind_row(const Syntax& syntax) {
  if (syntax.form == Syntax::Form::name) {
    if (ExprPtr row = look_up_source(syntax, *from_, Match::exact)) {
      if (BindObserver* observer = BindObserver::current()) observer->reference(Path(syntax), {.value = row}, *from_);
      return row;
    }
  }
  const ExprPtr value = bind_whole(syntax);
  const ExprPtr element =
      value->type->is_list() ? walker().element_of(value) : walker().only_element(value, /*may_enter=*/false);
  return element ? element : value;
}

ExprPtr ExprBinder::bind_call(const Syntax& call) {
  if (equal_ignoring_case(call.name, "POSITION")) return bind_place(call, Expr::Form::position);
  if (equal_ignoring_case(call.name, "ROW_ID")) return bind_place(call, Expr::Form::row_id);
  if (const Aggregate* aggregate = find_aggregate(call.name)) return bind_aggregate(call, *aggregate);
  const Function* function = find_function(call.name);
  if (function == nullptr) throw unknown_function_error(call, step_->catalog.language());
  if (call.distinct) throw mapping_error("misplaced-distinct", call.span, "DISTINCT stands only in an aggregate");
  std::vector<ExprPtr> args;
  std::vector<std::string> aliases;
  for (const Syntax& arg : call.args) {
    args.push_back(bind(arg, function->takes_whole(args.size()) ? Arrays::keep : Arrays::enter_all));
    if (function->takes_whole(args.size() - 1) && !function->is(kTestsPresence))
      step_->catalog.need_whole_type(*args.back()->type);
    const bool has_own_name = arg.form == Syntax::Form::name || arg.form == Syntax::Form::member;
    aliases.push_back(arg.alias.empty() && has_own_name && function->is(kNamesArgs) ? arg.name : arg.alias);
  }
  if (std::ranges::all_of(aliases, &std::string::empty)) aliases.clear();
  if (function->name == "=" && are_keys(args)) return bind_equality(args[0], args[1], call.span, *step_);
  ExprPtr result = make_call(call.name, args, call.span, std::move(aliases), step_->catalog.language().dialect());
  warn_of_equalities(function->name, args, call.span, *step_);
  if (auto warning = date_code_warning(function->name, args)) step_->warnings.push_back(std::move(*warning));
  return result;
}

ExprPtr ExprBinder::bind_place(const Syntax& call, Expr::Form form) {
  const std::string name = ascii_upper(call.name);
  const ExprPtr row = call.args.size() == 1 ? bind_row(call.args.front()) : nullptr;
  const Level* level = row && row->form == Expr::Form::slot ? walker().level_of(row->slot) : nullptr;
  if (level == nullptr && row && row->type->kind == Kind::null) {
    return make_cast(row, plain_type(Kind::integer), CastMode::exact, call.span);
  }
  const bool fits = level != nullptr && !level->is_lone_struct &&
                    (form == Expr::Form::row_id ? level->input.has_value() : !level->is_record);
  if (!fits) {
    throw mapping_error("not-a-source", call.span,
                        fmt::format("{} takes {} that this node or one above it stands on", name,
                                    form == Expr::Form::row_id ? "a dataset, or an array in one," : "an array"))
        .with_hint(level != nullptr && level->json
                       ? "this one is `json`: give it the type array in the source's `types`"
                       : "give it the path or the alias of a source");
  }
  return share({.form = form, .type = plain_type(Kind::integer), .span = call.span, .name = name, .slot = level->slot});
}

}  // namespace treefold
