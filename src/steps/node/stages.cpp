#include "steps/node/stages.h"

#include <fmt/format.h>

#include "steps/node/operator.h"
#include "steps/node/places.h"
#include "steps/shuffle/concat.h"
#include "steps/shuffle/groups.h"

namespace treefold {
namespace {

// Rows, and the operations that have made them from an input's records. That is what a side is.
using Stream = Side;

// The stream has no fields yet, so all that it computes is a source that is a struct.
void add_bound_slots(const Stream& stream, std::vector<Slot>& slots) {
  if (stream.input) slots.push_back(stream.record);
  for (const Op& op : stream.ops) {
    if (const auto* expansion = std::get_if<Expansion>(&op.what)) slots.push_back(expansion->element);
    if (const auto* one_struct = std::get_if<Compute>(&op.what)) slots.push_back(one_struct->slot);
    const auto* join = std::get_if<Join>(&op.what);
    if (join != nullptr && !only_filters(join->kind)) add_bound_slots(join->side, slots);
  }
}

std::vector<Slot> bound_slots(const Stream& stream) {
  std::vector<Slot> slots;
  add_bound_slots(stream, slots);
  return slots;
}

bool needs_all_rows(const Op& op) {
  const auto* join = std::get_if<Join>(&op.what);
  return std::holds_alternative<Group>(op.what) ||
         (join != nullptr && join->side.input && keeps_unmatched_right(join->kind));
}

// In the order in which they run.
void add_dataset_joins(Ops& ops, std::vector<Join*>& joins) {
  for (Op& op : ops) {
    if (auto* nest = std::get_if<Nest>(&op.what)) add_dataset_joins(nest->ops, joins);
    auto* join = std::get_if<Join>(&op.what);
    if (join != nullptr && join->side.input) joins.push_back(join);
  }
}

class StageMaker {
 public:
  StageMaker(const BoundStep& step, std::string name, Catalog& catalog)
      : catalog_(&catalog), name_(std::move(name)), places_(step), datasets_(step.inputs), next_slot_(step.next_slot) {}

  Stage make(Stream stream, const ExprPtr& result, std::string output) {
    const auto last = std::find_if(stream.ops.rbegin(), stream.ops.rend(), needs_all_rows);
    if (last == stream.ops.rend()) return make_streaming(std::move(stream), result, std::move(output));
    Ops rest(last.base(), stream.ops.end());
    Op meeting = *last;
    stream.ops.erase(last.base() - 1, stream.ops.end());
    Stream met = std::holds_alternative<Group>(meeting.what)
                     ? grouped(std::move(stream), std::get<Group>(meeting.what), rest, *result)
                     : joined(std::move(stream), std::get<Join>(std::move(meeting.what)), rest, *result);
    std::ranges::move(rest, std::back_inserter(met.ops));
    return make_streaming(std::move(met), result, std::move(output));
  }

 private:
  Stage make_streaming(Stream stream, const ExprPtr& result, std::string output) {
    std::vector<Join*> joins;
    add_dataset_joins(stream.ops, joins);
    for (Join* join : joins) {
      if (join->side.ops.empty()) continue;
      Stream side = std::exchange(join->side, {});
      const std::string label = side.label;
      std::vector<Carried> carried = carry(bound_slots(side), stream.ops, *result);
      const std::size_t rows = add_packed(std::move(side), carried, {}, "rows of " + label);
      join->side = unpacked(rows, std::move(carried));
      join->side.label = label;
    }
    Stage stage{std::move(output), result->type};
    NodeStage node{.record = stream.record, .result = result};
    const auto add_input = [&](std::size_t dataset) {
      stage.inputs.push_back(datasets_[dataset].name);
      node.numbered_paths.push_back(places_.numbered_paths(dataset));
      return stage.inputs.size() - 1;
    };
    add_input(stream.input.value_or(0));
    for (Join* join : joins) join->side.input = add_input(join->side.input.value_or(0));
    node.first_input = stage.inputs.front();
    node.ops = std::move(stream.ops);
    stage.op = make_node_operator(std::move(node));
    return stage;
  }

  Stream grouped(Stream rows, const Group& group, const Ops& rest, const Expr& result) {
    std::vector<Carried> carried = carry(bound_slots(rows), rest, result);
    const Dataset packed = datasets_[add_packed(std::move(rows), carried, group.keys, "rows to group")];
    GroupsOf groups{.input = packed.name, .type = packed.type, .even_of_no_rows = group.keys.empty()};
    for (std::size_t i = 0; i < group.keys.size(); ++i) groups.keys.push_back((2 * carried.size()) + i);
    return unpacked(add(make_groups_stage(inner_name("groups"), std::move(groups))), std::move(carried), group.group);
  }

  Stream joined(Stream left, Join join, const Ops& rest, const Expr& result) {
    const std::size_t left_slots = bound_slots(left).size();
    Stream unmatched = join.side;
    unmatched.ops.push_back({Join{.kind = JoinKind::anti,
                                  .side = left,
                                  .side_filter = join.left_filter,
                                  .left_filter = join.side_filter,
                                  .side_keys = join.left_keys,
                                  .left_keys = join.side_keys,
                                  .residual = join.residual}});
    join.kind = keeps_unmatched_left(join.kind) ? JoinKind::left : JoinKind::inner;
    left.ops.push_back({std::move(join)});
    std::vector<Carried> carried = carry(bound_slots(left), rest, result);
    std::vector<Carried> without_left = carried;
    for (std::size_t i = 0; i < left_slots; ++i) without_left[i].is_null = true;

    const Dataset pairs = datasets_[add_packed(std::move(left), carried, {}, "joined rows")];
    const Dataset others = datasets_[add_packed(std::move(unmatched), std::move(without_left), {}, "unmatched rows")];
    return unpacked(add(make_concat_stage(inner_name("both"), pairs.type, {pairs.name, others.name})),
                    std::move(carried));
  }

  // With as much of each as `later` and `result` use.
  [[nodiscard]] std::vector<Carried> carry(const std::vector<Slot>& slots, const Ops& later, const Expr& result) const {
    std::vector<Carried> carried;
    carried.reserve(slots.size());
    std::map<Slot, Usage*> usages;
    for (const Slot slot : slots) usages[slot] = &carried.emplace_back(places_.carried(slot)).usage;
    mark_usage(later, result, std::move(usages), std::vector<Usage*>(datasets_.size()));
    return carried;
  }

  std::size_t add_packed(Stream rows, std::vector<Carried> carried, std::vector<ExprPtr> keys, std::string_view role) {
    std::vector<Field> fields;
    for (const Carried& one : carried) {
      fields.push_back({fmt::format("slot {}", one.slot), one.type});
      fields.push_back({fmt::format("beside {}", one.slot), plain_type(Kind::integer)});
    }
    for (std::size_t i = 0; i < keys.size(); ++i) fields.push_back({fmt::format("key {}", i + 1), keys[i]->type});
    const ExprPtr result = make_slot(next_slot_++, struct_type(std::move(fields)));
    rows.ops.push_back({Pack{result->slot, rows.record, result->type, std::move(carried), std::move(keys)}});
    return add(make(std::move(rows), result, inner_name(role)));
  }

  Stream unpacked(std::size_t dataset, std::vector<Carried> carried, std::optional<Slot> group = {}) {
    const Slot record = next_slot_++;
    return {.input = dataset, .record = record, .ops = {{Unpack{record, std::move(carried), group}}}};
  }

  std::string inner_name(std::string_view role) {
    const int uses = ++role_uses_[std::string(role)];
    return uses == 1 ? fmt::format("{} ({})", name_, role) : fmt::format("{} ({}, {})", name_, role, uses);
  }

  std::size_t add(Stage stage) {
    datasets_.push_back({stage.output, stage.type});
    catalog_->add_inner_stage(std::move(stage));
    return datasets_.size() - 1;
  }

  Catalog* catalog_;
  std::string name_;
  SlotPlaces places_;
  std::vector<Dataset> datasets_;
  Slot next_slot_;
  std::map<std::string, int> role_uses_;
};

}  // namespace

Stage make_node_stages(BoundStep step, std::string output, Catalog& catalog) {
  StageMaker maker(step, output, catalog);
  Stream stream{.label = step.inputs.front().name, .input = 0, .record = step.record, .ops = std::move(step.ops)};
  return maker.make(std::move(stream), step.result, std::move(output));
}

}  // namespace treefold
