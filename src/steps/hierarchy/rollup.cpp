#include "steps/hierarchy/rollup.h"

#include "expr/aggregate.h"
#include "expr/coerce.h"
#include "expr/evaluate.h"
#include "expr/function.h"
#include "expr/typing.h"

namespace treefold::hierarchy {
namespace {

// The parts of a roll-up outside its aggregates see the row that enters the node.
class RollupBinder {
 public:
  // `facts` may be null.
  RollupBinder(const Step& step, FactsBinder* facts, Rollup& rollup) : step_(&step), facts_(facts), rollup_(&rollup) {}

  ExprPtr bind(const Syntax& syntax) {
    if (!has_aggregate(syntax) || syntax.form == Syntax::Form::window) return bind_own(syntax);
    if (const Aggregate* aggregate = aggregate_of(syntax)) return bind_aggregate(syntax, *aggregate);
    std::vector<ExprPtr> args;
    std::vector<std::string> aliases;
    for (const Syntax& arg : syntax.args) {
      args.push_back(bind(arg));
      aliases.push_back(arg.alias);
    }
    if (syntax.form == Syntax::Form::cast) {
      return make_cast(args[0], syntax.type, syntax.name == "CAST" ? CastMode::rounding : CastMode::or_null,
                       syntax.span);
    }
    if (syntax.form == Syntax::Form::index) return make_index(args[0], args[1], syntax.span);
    if (syntax.form == Syntax::Form::member) return make_index(args[0], text_constant(syntax.name), syntax.span);
    if (find_function(syntax.name) == nullptr) return step_->columns.bind(syntax);  // which says what is unknown
    if (std::ranges::all_of(aliases, &std::string::empty)) aliases.clear();
    return make_call(syntax.name, std::move(args), syntax.span, std::move(aliases));
  }

 private:
  std::size_t add_column(ColumnsNode& stage, const ExprPtr& value) {
    return stage.add(fmt::format("(rollup {} {})", rollup_->name.value, ++columns_), value);
  }
  ExprPtr next_slot(const Expr& value) { return make_slot(slots_++, value.type, value.span, value.origin); }

  ExprPtr bind_own(const Syntax& syntax) {
    ExprPtr value = step_->columns.bind(syntax);
    if (is_constant(value)) return value;
    rollup_->inputs.emplace_back(add_column(step_->columns, value));
    return next_slot(*value);
  }

  ExprPtr bind_aggregate(const Syntax& call, const Aggregate& kind) {
    const bool counts_rows = !call.args.empty() && call.args.front().form == Syntax::Form::star;
    ColumnsNode& stage = facts_ != nullptr ? facts_->columns() : step_->columns;
    std::vector<ExprPtr> args;
    for (const Syntax& arg : std::span(call.args).subspan(counts_rows ? 1 : 0)) args.push_back(stage.bind(arg));
    SubtreeAggregate aggregate{share(make_aggregate(kind, std::move(args), counts_rows, call.distinct, call.span))};
    const ExprPtr& filter = aggregate.call->filter;
    if (filter) aggregate.filter = add_column(stage, filter);
    for (const ExprPtr& arg : aggregate.call->args) {
      aggregate.args.push_back(add_column(
          stage,
          filter ? make_form(Expr::Form::choice, arg->type, {filter, arg, null_constant(arg->type)}, arg->span) : arg));
    }
    ExprPtr slot = next_slot(*aggregate.call);
    if (facts_ != nullptr) {
      rollup_->inputs.emplace_back(Rollup::OfFacts{facts_->add(aggregate.call, aggregate.args, aggregate.filter)});
    } else {
      rollup_->inputs.emplace_back(std::move(aggregate));
    }
    return slot;
  }

  const Step* step_;
  FactsBinder* facts_;
  Rollup* rollup_;
  std::size_t columns_ = 0;
  Slot slots_ = 0;
};

Rollup bind_rollup(const YamlEntry& entry, const Step& step, FactsBinder* facts) {
  Rollup rollup{.name = entry.key};
  rollup.value = RollupBinder(step, facts, rollup).bind(step.catalog.language().expression(entry.value));
  if (std::ranges::all_of(rollup.inputs,
                          [](const auto& input) { return std::holds_alternative<std::size_t>(input); })) {
    throw mapping_error("no-aggregate", entry.value.span(), "a roll-up needs an aggregate")
        .with_hint(fmt::format("write SUM({}), for example", entry.value.text.value));
  }
  return rollup;
}

}  // namespace

void Rollups::add_fields(std::vector<Field>& fields) const {
  const auto add = [&](const Field& field, const Span& span) {
    if (std::ranges::count(fields, field.name, &Field::name) > 0) {
      throw mapping_error("repeated-field", span, fmt::format("the step already has a column '{}'", field.name));
    }
    fields.push_back(field);
  };
  for (std::size_t i = 0; facts && i < facts->by.size(); ++i) add(facts->by[i], facts->span);
  for (const Rollup& rollup : each) add({rollup.name.value, rollup.value->type}, rollup.name.span);
}

Rollups bind_rollups(const Step& step) {
  const Yaml* option = step.options.find("facts");
  const auto facts = option != nullptr ? std::make_unique<FactsBinder>(*option, step) : nullptr;
  Rollups rollups;
  ErrorList errors;
  for (const Yaml& item : step.options.list("rollup")) {
    for (const YamlEntry& entry : item.as_map())
      errors.attempt([&] { rollups.each.push_back(bind_rollup(entry, step, facts.get())); });
  }
  errors.raise();
  if (option == nullptr) return rollups;
  if (rollups.each.empty()) {
    throw mapping_error("missing-key", option->span(), "`facts` are there for `rollup`, and the step has none")
        .with_hint("add one, as in rollup: {total: SUM(amount)}");
  }
  rollups.facts = std::move(*facts).finish();
  return rollups;
}

RollupValues::RollupValues(const Rollups& rollups, const Hierarchy& hierarchy, Context& context)
    : rollups_(&rollups),
      hierarchy_(&hierarchy),
      context_(&context),
      by_fields_(rollups.facts ? rollups.facts->by.size() : 0) {
  if (rollups.facts) facts_ = roll_up_facts(*rollups.facts, hierarchy, context);
  for (const Rollup& rollup : rollups.each) {
    for (const auto& input : rollup.inputs) {
      if (const auto* aggregate = std::get_if<SubtreeAggregate>(&input))
        subtrees_[aggregate] = prepare(*aggregate, hierarchy, context);
    }
  }
}

Column RollupValues::field(std::size_t index, std::span<const tree::Node> nodes, RowSpan rows, RowSpan groups) const {
  if (rollups_->facts && index < by_fields_) {
    Rows cells(groups.size());
    std::ranges::transform(groups, cells.begin(), [&](Row group) { return facts_.by_rows[group]; });
    return absent_as_null(gather(hierarchy_->facts.records.children[rollups_->facts->links.size() + index], cells));
  }
  const Rollup& rollup = rollups_->each[index - by_fields_];
  const Overloaded values{
      [&](const SubtreeAggregate& aggregate) { return subtrees_.at(&aggregate)(nodes, rows); },
      [&](Rollup::OfFacts of_facts) { return gather(facts_.values[of_facts.call], groups); },
      [&](std::size_t column) { return absent_as_null(gather(hierarchy_->column(column), rows)); },
  };
  const ColumnPtr ordinals = share(gather(hierarchy_->rows.ordinals, rows));
  Bindings bindings;
  for (Slot slot = 0; slot < rollup.inputs.size(); ++slot) {
    bindings[slot] = Binding::of(std::visit(values, rollup.inputs[slot]));
    bindings[slot].ordinals = ordinals;
  }
  return Evaluator(*context_).values(*rollup.value, std::make_shared<const Frame>(nodes.size(), std::move(bindings)));
}

}  // namespace treefold::hierarchy
