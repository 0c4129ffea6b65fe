// The `from` step: a stage for its node, and a second if its records are made distinct, sorted or limited.
#include "steps/kinds.h"
#include "steps/node/operator.h"
#include "steps/shuffle/arrange.h"

namespace treefold {
namespace {

Ops arranging_ops(const NodeSyntax& node, const BoundStep& bound) {
  Ops ops;
  if (node.distinct) ops.push_back({Distinct{}});
  if (!bound.order.empty()) ops.push_back({Sort{bound.order}});
  if (node.limit) ops.push_back({Limit{*node.limit}});
  return ops;
}

// Adds the sort keys that are not fields already to the step's records.
std::vector<Arrangement::Key> carry_keys(BoundStep& bound) {
  const auto made = std::ranges::find_if(bound.ops, [&](const Op& op) {
    const auto* record = std::get_if<Record>(&op.what);
    return record != nullptr && record->slot == bound.result->slot;
  });
  // A key may use what is computed after the record.
  std::rotate(made, made + 1, bound.ops.end());
  auto& record = std::get<Record>(bound.ops.back().what);
  std::vector<Field> fields = record.type->fields;
  std::vector<Arrangement::Key> keys;
  for (const OrderKey& key : bound.order) {
    const auto same = std::ranges::find_if(record.fields, [&](const ExprPtr& field) {
      return key.value->form == Expr::Form::slot && field->form == Expr::Form::slot && field->slot == key.value->slot;
    });
    keys.push_back({static_cast<std::size_t>(same - record.fields.begin()), key.descending, key.nulls_first});
    if (same != record.fields.end()) continue;
    record.fields.push_back(key.value);
    fields.push_back({fmt::format("(sort key {})", keys.size()), key.value->type});
  }
  record.type = with_fields(*record.type, std::move(fields));
  bound.result = make_slot(record.slot, record.type);
  return keys;
}

}  // namespace

void bind_from(const YamlEntry& step, Catalog& catalog) {
  const std::string& name = step.key.value;
  const NodeSyntax node = parse_from_step(step, catalog.language());
  BoundStep bound = bind_node_step(node, name, catalog);
  const TypePtr type = bound.result->type;
  const std::vector<std::string> inputs = bound.inputs;
  const Ops arranging = arranging_ops(node, bound);
  if (arranging.empty()) {
    catalog.add_output({name, type, inputs, make_node_operator(std::move(bound))});
    return;
  }
  Arrangement arrangement{type, node.distinct, carry_keys(bound), node.limit, describe(arranging)};
  const std::string rows = name + " (all rows)";
  const TypePtr rows_type = bound.result->type;
  catalog.add_inner_stage({rows, rows_type, inputs, make_node_operator(std::move(bound))});
  catalog.add_output({name, type, {rows}, make_arrange_operator(std::move(arrangement))});
}

}  // namespace treefold
