#include "steps/hierarchy/facts.h"

#include "expr/aggregate.h"
#include "expr/branches.h"
#include "expr/coerce.h"
#include "expr/typing.h"
#include "ops/group.h"
#include "physical/aggregate.h"
#include "steps/batchwise.h"
#include "steps/keys.h"
#include "steps/named_columns.h"

namespace treefold::hierarchy {
namespace {

const Yaml& facts_source(const Yaml& option) {
  if (!option.is_map()) {
    throw mapping_error("wrong-form", option.span(), "`facts` names a dataset and its link")
        .with_hint("write facts: {from: Ledger, link: {account: id}}");
  }
  allow_options(option, facts_options().options, "`facts`");
  return option.require("from", "`facts`");
}

// An array of the one value in each row that passes.
Column only_where(const Column& values, const Column& passes) {
  const Rows kept = rows_where(values.size, [&](std::size_t row) { return passes.is_true(row); });
  return list_column(array_type(values.type), segment_offsets(kept, values.size), gather(values, kept));
}

}  // namespace

OptionGroup facts_options() {
  using enum OptionSpec::Type;
  return {.key = "facts",
          .options = {
              required({"from", rows, "The dataset of the facts."}),
              required({"link", link, "Equal in a fact and in its node's row."}),
              {"by", columns, "Gives each node a row for each value of these."},
          }};
}

FactsBinder::FactsBinder(const Yaml& option, const Step& step)
    : step_(&step),
      columns_(step.name, facts_source(option), step.catalog),
      facts_{.dataset = step.name + " (facts)",
             .name = option.find("from")->as_text().value,
             .span = option.span(),
             .nulls_match = step.child.empty()} {
  ErrorList errors;
  for (const Yaml& item : option.require("link", "`facts`").as_list()) {
    if (!item.is_map()) errors.attempt([&] { bind_link(item.as_text(), item.as_text()); });
    for (const YamlEntry& entry : item.entries) errors.attempt([&] { bind_link(entry.key, entry.value.as_text()); });
  }
  facts_.by = add_named_columns(option.list("by"), columns_, step.catalog.language(), errors, /*are_keys=*/true);
  errors.raise();
  if (facts_.links.empty()) throw mapping_error("key-parts", option.span(), "`link` needs a column");
}

void FactsBinder::bind_link(const Text& own, const Text& of_node) {
  const Language& language = step_->catalog.language();
  const Syntax node_side = column_syntax(of_node, step_->columns, language);
  std::array keys{bind_column(own, columns_, language), step_->columns.bind(node_side)};
  if (auto warning = settle_keys(keys, own.span, step_->catalog)) step_->catalog.warn(std::move(*warning));
  const auto [fact, node] = make_comparable(keys[0], keys[1], own.span);
  columns_.add(fmt::format("(link {})", facts_.links.size() + 1), fact);
  facts_.links.push_back(
      {step_->key_part(node_side), step_->columns.add(fmt::format("(link {})", facts_.links.size() + 1), node)});
}

std::size_t FactsBinder::add(ExprPtr call, std::vector<std::size_t> args, std::optional<std::size_t> filter) {
  facts_.calls.push_back(std::move(call));
  inputs_.push_back({std::move(args), filter});
  return inputs_.size() - 1;
}

Facts FactsBinder::finish() && {
  const std::size_t keys = facts_.links.size() + facts_.by.size();
  const LogicalNode rows = std::move(columns_).finish(facts_.dataset + " rows");
  std::vector<Field> inputs(rows.type->fields.begin(), rows.type->fields.begin() + static_cast<std::ptrdiff_t>(keys));
  std::vector<Field> states = inputs;
  Aggregation aggregation{.plain_fields = keys, .keys = keys};
  aggregation.functions = {make_aggregate(*find_aggregate("COUNT"), {}, true, false, {}).function};
  for (const ExprPtr& call : facts_.calls) aggregation.functions.push_back(call->function);
  inputs_.insert(inputs_.begin(), Input());
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    std::vector<Field> args;
    for (const std::size_t arg : inputs_[i].args)
      args.push_back({std::to_string(args.size()), rows.type->fields[arg].type});
    const TypePtr one = struct_type(std::move(args));
    inputs.push_back({fmt::format("(state {})", i), inputs_[i].filter ? array_type(one) : one});
    states.push_back({inputs.back().name, aggregation.functions[i]->state_type});
  }
  const TypePtr type = struct_type(std::move(inputs));
  aggregation.states_type = struct_type(std::move(states));

  const auto as_arguments = [type, keys, all = inputs_](const Batch& batch, Context& /*context*/) {
    const std::vector<Column>& columns = batch.records.children;
    std::vector<Column> fields(columns.begin(), columns.begin() + static_cast<std::ptrdiff_t>(keys));
    for (const Input& input : all) {
      std::vector<Column> args;
      for (const std::size_t arg : input.args) args.push_back(absent_as_null(columns[arg]));
      const TypePtr& own = type->fields[fields.size()].type;
      const Column one = struct_column(input.filter ? own->element : own, batch.size(), std::move(args));
      fields.push_back(input.filter ? only_where(one, columns[*input.filter]) : one);
    }
    return Batch{struct_column(type, batch.size(), std::move(fields)), batch.ordinals};
  };
  Catalog& catalog = step_->catalog;
  const std::string arguments = facts_.dataset + " arguments";
  const std::string partial = facts_.dataset + " partial";
  catalog.add_inner_node(rows);
  catalog.add_inner_node(
      make_batchwise_node(arguments, type, rows.output, {"put each aggregate's arguments together", as_arguments}));
  catalog.add_inner_node({partial,
                          aggregation.states_type,
                          {arguments},
                          LogicalExtension{make_partial_aggregate(aggregation, "keep a state for each link")}});
  catalog.add_inner_node(
      {facts_.dataset, aggregation.states_type, {partial}, LogicalExtension{make_final_aggregate(aggregation)}});
  return std::move(facts_);
}

}  // namespace treefold::hierarchy
