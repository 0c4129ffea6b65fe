#include "steps/node/windows.h"

#include "base/strings.h"
#include "expr/aggregate.h"
#include "expr/coerce.h"
#include "expr/informatica.h"
#include "expr/sort_key.h"
#include "expr/typing.h"
#include "expr/windows/functions.h"
#include "steps/keys.h"
#include "steps/node/expressions.h"

namespace treefold {
namespace {

using CallForm = WindowCall::Form;

// Further than any rows lie apart, and far from overflowing.
constexpr std::int64_t kFarthestRow = std::int64_t{1} << 60U;

std::size_t input_for(Window& window, const ExprPtr& value) {
  const auto same =
      std::ranges::find_if(window.inputs, [&](const ExprPtr& input) { return same_expr(*input, *value); });
  if (same != window.inputs.end()) return same - window.inputs.begin();
  window.inputs.push_back(value);
  return window.inputs.size() - 1;
}

bool sets_any(const Op& op, const std::vector<Slot>& slots) {
  const auto* window = std::get_if<Window>(&op.what);
  return std::ranges::any_of(slots, [&](Slot slot) {
    return window != nullptr ? std::ranges::count(window->slots, slot) > 0 : slot_set_by(op) == slot;
  });
}

class WindowBinder {
 public:
  WindowBinder(const Syntax& syntax, const Viewpoint& view, StepState& step, Ops& ops)
      : syntax_(&syntax), binder_(view, step), step_(&step), ops_(&ops) {}

  ExprPtr bind() {
    const Syntax* frame = nullptr;
    for (const Syntax& clause : std::span(syntax_->args).subspan(1)) {
      if (clause.name == kIgnoreNulls) {
        ignores_nulls_ = true;
      } else if (clause.name == kPartitionKey) {
        partition_.push_back(as_key(binder_.bind(clause.args.front()), step_->catalog, step_->warnings));
      } else if (const auto* key = std::ranges::find(kOrderKeys, clause.name); key != kOrderKeys.end()) {
        const auto bits = static_cast<unsigned>(key - kOrderKeys.begin());
        order_.push_back({as_sort_key(binder_.bind(clause.args.front())), (bits & 1U) != 0, (bits & 2U) != 0});
      } else {
        frame = &clause;
      }
    }
    call_.span = syntax_->span;
    if (frame != nullptr) {
      bind_frame(*frame);
    } else if (!order_.empty()) {
      call_.end.at = FrameBound::At::peers;
    }
    bind_function(syntax_->args.front());
    if (call_.form < CallForm::first_value) call_.start = call_.end = {};
    return add(call_, args_, filter_, partition_);
  }

 private:
  std::int64_t bind_rows(const Syntax& syntax) {
    const ExprPtr rows = binder_.bind(syntax);
    if (!is_constant(rows) || rows->type->kind != Kind::integer || rows->value.is_missing(0) ||
        rows->value.at<std::int64_t>(0) < 0) {
      throw mapping_error("bad-window", syntax.span,
                          "a number of rows is a whole number from 0 that is known before the run")
          .with_hint("write one, or a $$param that holds one");
    }
    return std::min(rows->value.at<std::int64_t>(0), kFarthestRow);
  }

  FrameBound bind_bound(const Syntax& bound, bool is_range, std::string_view unbounded) {
    using enum FrameBound::At;
    if (bound.name == kCurrentRow) return {is_range ? peers : row};
    if (bound.args.empty() && bound.name == unbounded) return {partition};
    if (bound.args.empty()) throw backward_frame(bound.span);
    if (is_range) {
      throw mapping_error("bad-window", bound.span, "RANGE takes only UNBOUNDED and CURRENT ROW")
          .with_hint("count rows with ROWS; for a span of values, aggregate a `lookup` with `where: day BETWEEN ...`");
    }
    return {row, bind_rows(bound.args.front()) * (bound.name == kPreceding ? -1 : 1)};
  }

  static Error backward_frame(const Span& span) {
    return mapping_error("bad-window", span, "this frame ends before it starts")
        .with_hint("the earlier bound comes first, as in ROWS BETWEEN 2 PRECEDING AND CURRENT ROW");
  }

  void bind_frame(const Syntax& frame) {
    call_.start = bind_bound(frame.args[0], frame.name == kRangeFrame, kPreceding);
    call_.end = bind_bound(frame.args[1], frame.name == kRangeFrame, kFollowing);
    if (call_.start.at == FrameBound::At::row && call_.end.at == FrameBound::At::row &&
        call_.start.offset > call_.end.offset) {
      throw backward_frame(frame.span);
    }
  }

  void bind_function(const Syntax& call) {
    const std::string name = call.form == Syntax::Form::call ? ascii_upper(call.name) : "";
    const WindowFunction* function = find_window_function(name);
    if (ignores_nulls_ && (function == nullptr || function->least_args == 0)) {
      throw mapping_error("bad-window", syntax_->span, "IGNORE NULLS goes with LAG, LEAD, FIRST_VALUE and LAST_VALUE")
          .with_hint("leave it out: an aggregate skips nulls by itself");
    }
    if (const Aggregate* aggregate = find_aggregate(name)) return bind_aggregate(call, *aggregate);
    if (function == nullptr) {
      std::vector<std::string> names;
      for (const WindowFunction& known : kWindowFunctions) names.emplace_back(known.name);
      throw mapping_error("bad-window", call.span,
                          name.empty() ? "OVER cannot follow this" : fmt::format("no window function '{}'", call.name))
          .with_hint(fmt::format(
              "OVER follows an aggregate, or {}; other functions go around it, as in ROUND(AVG(x) OVER (), 2)",
              join(names, ", ")));
    }
    if (call.args.size() < function->least_args || call.args.size() > function->most_args || call.distinct) {
      throw mapping_error("bad-arguments", call.span, fmt::format("{} does not take these arguments", name))
          .with_hint(fmt::format("write {} OVER (PARTITION BY ... ORDER BY ...)", function->signature));
    }
    call_.form = function->form;
    call_.type = plain_type(Kind::integer);
    if (call.args.empty()) return;
    args_ = {as_written(binder_.bind(call.args.front()))};
    if (call.args.size() > 2) args_.push_back(as_written(binder_.bind(call.args[2])));
    call_.type = args_.size() > 1 ? unify(args_, Purpose::results, call.span) : args_.front()->type;
    if (call_.form == CallForm::shift) {
      call_.offset = (call.args.size() > 1 ? bind_rows(call.args[1]) : 1) * (name == "LAG" ? -1 : 1);
      call_.ignores_nulls = ignores_nulls_ && call_.offset != 0;
    } else if (ignores_nulls_) {
      use(make_aggregate(*find_aggregate(name == "FIRST_VALUE" ? "FIRST" : "LAST"), args_, false, false, call.span));
    }
  }

  void bind_aggregate(const Syntax& call, const Aggregate& aggregate) {
    const bool counts_rows = !call.args.empty() && call.args.front().form == Syntax::Form::star;
    std::vector<ExprPtr> args;
    for (const Syntax& arg : std::span(call.args).subspan(counts_rows ? 1 : 0)) {
      const ExprPtr& value = args.emplace_back(binder_.bind(arg));
      if (aggregate.takes_any_value || aggregate.name == "COUNT") args.back() = as_written(value);
      if (aggregate.takes_any_value || value->type->kind != Kind::array) continue;
      throw mapping_error("bad-window", arg.span,
                          fmt::format("a window runs over rows, but each row has many of {}", describe(*value)))
          .with_hint(
              "aggregate the array first, as in SUM(SUM(items.qty)) OVER (), or use the window in an `array` of it");
    }
    if (step_->catalog.language().dialect() == Dialect::informatica &&
        args.size() > (counts_rows ? 0 : aggregate.arity))
      args.back() = number_as_condition(args.back());
    const bool marks_repeats =
        call.distinct && !aggregate.ignores_repeats && call_.start.at == FrameBound::At::partition;
    use(make_aggregate(aggregate, std::move(args), counts_rows, call.distinct && (!marks_repeats || counts_rows),
                       call.span));
    if (marks_repeats) keep_first_of_each();
  }

  void use(const Expr& aggregate) {
    call_.form = CallForm::aggregate;
    call_.type = aggregate.type;
    call_.function = aggregate.function;
    filter_ = aggregate.filter;
    args_ = aggregate.args;
    for (ExprPtr& arg : args_) {
      if (filter_ && arg->can_fail)
        arg = make_form(Expr::Form::choice, arg->type, {filter_, arg, null_constant(arg->type)}, arg->span);
    }
  }

  // Another window finds each value's first row, so that no frame has to hold its values.
  void keep_first_of_each() {
    const Span& span = syntax_->span;
    std::vector<ExprPtr> keys = partition_;
    keys.insert(keys.end(), args_.begin(), args_.end());
    if (filter_) keys.push_back(filter_);
    const ExprPtr number =
        add({.form = CallForm::row_number, .type = plain_type(Kind::integer), .span = span}, {}, nullptr, keys);
    const ExprPtr is_first = make_call("=", {number, integer_constant(1)}, span);
    filter_ = filter_ ? make_call("AND", {filter_, is_first}, span) : is_first;
  }

  // An earlier window over the same partitions takes the call, if what the call reads is there by then.
  Window& window_for(const std::vector<ExprPtr>& partition, const std::vector<Slot>& read) {
    const auto has_keys = [&](const Window& window) {
      const auto same_key = [&](std::size_t input, const ExprPtr& key) {
        return same_expr(*window.inputs[input], *key);
      };
      return std::ranges::equal(window.spec.partition, partition, same_key) &&
             std::ranges::equal(window.spec.order, order_, [&](const WindowSpec::Order& a, const OrderKey& b) {
               return same_key(a.input, b.value) && a.descending == b.descending && a.nulls_first == b.nulls_first;
             });
    };
    for (auto op = ops_->rbegin(); op != ops_->rend() && !sets_any(*op, read); ++op) {
      if (auto* window = std::get_if<Window>(&op->what); window != nullptr && has_keys(*window)) return *window;
    }
    Window window;
    for (const ExprPtr& key : partition) window.spec.partition.push_back(input_for(window, key));
    for (const OrderKey& key : order_)
      window.spec.order.push_back({input_for(window, key.value), key.descending, key.nulls_first});
    return std::get<Window>(ops_->emplace_back(std::move(window)).what);
  }

  ExprPtr add(WindowCall call, const std::vector<ExprPtr>& args, const ExprPtr& filter,
              const std::vector<ExprPtr>& partition) {
    std::vector<Slot> read = filter ? filter->free_slots : std::vector<Slot>();
    for (const ExprPtr& arg : args) read.insert(read.end(), arg->free_slots.begin(), arg->free_slots.end());
    Window& window = window_for(partition, read);
    for (const ExprPtr& arg : args) call.args.push_back(input_for(window, arg));
    if (filter) call.filter = input_for(window, filter);
    const WindowCall& added = window.spec.calls.emplace_back(std::move(call));
    return make_slot(window.slots.emplace_back(step_->new_slot()), added.type, added.span, "a window's value");
  }

  const Syntax* syntax_;
  ExprBinder binder_;
  StepState* step_;
  Ops* ops_;
  bool ignores_nulls_ = false;
  std::vector<ExprPtr> partition_;
  std::vector<OrderKey> order_;
  WindowCall call_;
  std::vector<ExprPtr> args_;
  ExprPtr filter_;
};

// Sorts the operations from the first window on into those that can come before it, and the rest.
class WindowOrder {
 public:
  WindowOrder(Slot group, StepState& step) : group_(group), step_(&step) {}

  void add(Op op) {
    const std::optional<Slot> slot = slot_set_by(op);
    bool is_late = !slot || late_slots_.contains(*slot) || std::holds_alternative<Record>(op.what);
    each_op({&op, 1},
            [&](const Op& inner) { each_expr(inner, [&](const ExprPtr& expr) { is_late |= reads_late(*expr); }); });
    if (!is_late) return early.push_back(std::move(op));
    if (slot) late_slots_.insert(*slot);
    if (const auto* window = std::get_if<Window>(&op.what))
      late_slots_.insert(window->slots.begin(), window->slots.end());
    if (const auto* nest = std::get_if<Nest>(&op.what)) refuse_if_over_group(op, nest->span);
    change_exprs(op, [&](const ExprPtr& expr) { return without_group(expr); });
    late.push_back(std::move(op));
  }

  Ops early;
  Ops late;

 private:
  [[nodiscard]] bool reads_late(const Expr& expr) const {
    return std::ranges::any_of(expr.free_slots, [&](Slot slot) { return late_slots_.contains(slot); });
  }
  [[nodiscard]] bool reads_group(const Expr& expr) const { return std::ranges::count(expr.free_slots, group_) > 0; }

  static Error mixing_error(const Span& span) {
    return mapping_error("bad-window", span,
                         "this needs both the rows of a group and the value of a window over the groups")
        .with_hint("group in one step, and use the window in the next");
  }

  void refuse_if_over_group(const Op& nest, const Span& span) const {
    each_op({&nest, 1}, [&](const Op& op) {
      const auto* expansion = std::get_if<Expansion>(&op.what);
      bool is_over_group = expansion != nullptr && !expansion->list && expansion->group == group_;
      each_expr(op, [&](const ExprPtr& expr) { is_over_group |= reads_group(*expr); });
      if (is_over_group) throw mixing_error(span);
    });
  }

  ExprPtr without_group(const ExprPtr& expr) {
    if (!reads_group(*expr)) return expr;
    if (expr->form != Expr::Form::aggregate)
      return with_parts(expr, [&](const ExprPtr& part) { return without_group(part); });
    if (reads_late(*expr)) throw mixing_error(expr->span);
    const Slot slot = step_->new_slot();
    early.push_back({Compute{slot, expr}});
    return make_slot(slot, expr->type, expr->span);
  }

  Slot group_;
  StepState* step_;
  std::set<Slot> late_slots_;
};

}  // namespace

void bind_windows(const Syntax& syntax, const Viewpoint& view, StepState& step, Ops& ops) {
  if (syntax.form != Syntax::Form::window) {
    for (const Syntax& arg : syntax.args) bind_windows(arg, view, step, ops);
  } else if (Scope& scope = *view.scope->rows; scope.takes_windows && !scope.windows.contains(&syntax)) {
    ExprPtr value = WindowBinder(syntax, view, step, ops).bind();
    scope.windows[&syntax] = std::move(value);
  }
}

void bind_windows(const FieldSyntax& field, const Viewpoint& view, StepState& step, Ops& ops) {
  if (field.value) bind_windows(*field.value, view, step, ops);
  if (!field.node || !is_named(field.node->source, kParentSource)) return;
  if (field.node->value) bind_windows(*field.node->value, view, step, ops);
  if (!field.node->fields) return;
  for (const FieldSyntax& inner : *field.node->fields) bind_windows(inner, view, step, ops);
}

void move_before_windows(Slot group, Ops& ops, StepState& step) {
  const auto first = std::ranges::find_if(ops, [](const Op& op) { return std::holds_alternative<Window>(op.what); });
  WindowOrder order(group, step);
  for (auto op = first; op != ops.end(); ++op) order.add(std::move(*op));
  ops.erase(first, ops.end());
  std::ranges::move(order.early, std::back_inserter(ops));
  std::ranges::move(order.late, std::back_inserter(ops));
}

}  // namespace treefold
