#include "expr/aggregates/list_state.h"

#include <algorithm>

#include "ops/group.h"
#include "ops/hash_keys.h"
#include "values/gather.h"

namespace treefold::aggregates {
namespace {

// The rows are kept as they come, each with its group, and are put in the order of the groups only at the end.
class ListStates final : public Accumulator {
 public:
  ListStates(TypePtr state_type, bool drops_repeats) : type_(std::move(state_type)) {
    if (drops_repeats) seen_.emplace(0);
  }

  void resize(std::size_t groups) override { groups_ = groups; }

  void update(Args args, RowSpan groups) override {
    add(struct_column(type_->element, groups.size(), {args.begin(), args.end()}), groups);
  }

  void combine(const Column& states, RowSpan groups) override {
    Rows group_of = segment_numbers(offsets_of(states));
    for (Row& group : group_of) group = groups[group];
    add(states.elements(), group_of);
  }

  void merge(RowSpan groups, RowSpan later) override {
    for (std::size_t i = 0; i < groups.size(); ++i) combine(states(later.subspan(i, 1)), groups.subspan(i, 1));
  }

  [[nodiscard]] Column states(RowSpan groups) const override {
    if (parts_.empty()) return list_column(type_, Vec<Offset>(groups.size() + 1, 0), missing_column(type_->element, 0));
    const Segments segments = segment_rows(group_of_, groups_);
    Rows rows;
    Vec<Offset> offsets(1, 0);
    for (const Row group : groups) {
      rows.append({segments.rows.data() + segments.offsets[group], segments.rows.data() + segments.offsets[group + 1]});
      offsets.push_back(static_cast<Offset>(rows.size()));
    }
    const bool is_in_order = rows.size() == group_of_.size() && std::ranges::is_sorted(group_of_) &&
                             std::ranges::adjacent_find(groups, std::greater_equal()) == groups.end();
    return list_column(type_, std::move(offsets),
                       is_in_order ? concatenate(parts_) : gather(concatenate(parts_), rows));
  }

  // More than is held, since `states` copies it twice.
  [[nodiscard]] std::size_t bytes() const override {
    return (4 * (bytes_ + (group_of_.size() * sizeof(Row)))) + (seen_ ? seen_->bytes() : 0);
  }

 private:
  void add(Column rows, RowSpan groups) {
    if (groups.empty()) return;
    if (seen_) {
      const Rows fresh = first_seen(rows, groups);
      if (fresh.empty()) return;
      for (const Row row : fresh) group_of_.push_back(groups[row]);
      if (fresh.size() < rows.size) rows = gather(rows, fresh);
    } else {
      group_of_.append(groups);
    }
    bytes_ += value_bytes(rows);
    parts_.push_back(std::move(rows));
  }

  // The rows whose values their group has not had.
  Rows first_seen(const Column& rows, RowSpan groups) {
    std::vector<Column> keys = rows.children;
    keys.push_back(key_of_rows(groups));
    Rows numbers(rows.size);
    const std::size_t known = seen_->size();
    seen_->add(encode_compactly(keys, rows.size), 0, numbers);
    return first_appearances(numbers, known, seen_->size());
  }

  TypePtr type_;
  std::optional<KeyTable> seen_;  // if it drops repeats
  std::size_t groups_ = 0;
  std::vector<Column> parts_;
  Rows group_of_;
  std::size_t bytes_ = 0;
};

Column reduce_distinct(const Reducer& reducer, Args args, Bounds bounds) {
  const Rows segment_of = segment_numbers(bounds);
  const Rows kept = group_rows(args, segment_of.size(), segment_of).first_rows;
  Rows kept_segments(kept.size());
  std::ranges::transform(kept, kept_segments.begin(), [&](Row row) { return segment_of[row]; });
  std::vector<Column> kept_args;
  for (const Column& arg : args) kept_args.push_back(gather(arg, kept));
  try {
    return reducer(kept_args, segment_offsets(kept_segments, bounds.size() - 1));
  } catch (BadValue& bad) {
    bad.row = kept[bad.row];
    throw;
  }
}

class ListAggregate final : public AggregateFunction {
 public:
  ListAggregate(const Expr& call, Reducer reducer, bool drops_repeats)
      : reducer_(std::move(reducer)), drops_repeats_(drops_repeats) {
    std::vector<Field> fields;
    for (const ExprPtr& arg : call.args) fields.push_back({std::to_string(fields.size()), arg->type});
    state_type = array_type(struct_type(std::move(fields)));
  }

  [[nodiscard]] std::unique_ptr<Accumulator> start() const override {
    return std::make_unique<ListStates>(state_type, drops_repeats_);
  }

  [[nodiscard]] Column finalize(const Column& states, std::string_view /*whose*/) const override {
    try {
      return reducer_(states.elements().children, offsets_of(states));
    } catch (BadValue& bad) {
      bad.row = segment_of(offsets_of(states), bad.row);
      throw;
    }
  }

  [[nodiscard]] Column reduce(Args args, Bounds bounds) const override {
    return drops_repeats_ ? reduce_distinct(reducer_, args, bounds) : reducer_(args, bounds);
  }

 private:
  Reducer reducer_;
  bool drops_repeats_;
};

}  // namespace

AggregateFunctionPtr make_listed(const Expr& call, Reducer reducer, AggregateFunction::Holds holds, bool can_fail,
                                 SlidingReducer sliding) {
  auto function = std::make_shared<ListAggregate>(call, std::move(reducer), false);
  function->holds = holds;
  function->can_fail = can_fail;
  function->reduce_sliding = std::move(sliding);
  return function;
}

AggregateFunctionPtr make_distinct(const Expr& call) {
  using enum AggregateFunction::Holds;
  auto function =
      std::make_shared<ListAggregate>(call, std::bind_front(&AggregateFunction::reduce, call.function), true);
  function->can_fail = call.function->can_fail;
  function->holds = call.function->holds == rows && function->can_fail ? rows : all_values;
  return function;
}

}  // namespace treefold::aggregates
