#include "physical/aggregate.h"

#include <atomic>

#include "ops/group.h"
#include "ops/packing.h"
#include "physical/held_state.h"
#include "physical/scans.h"

namespace treefold {
namespace {

// A table is worth its keep if it has so many rows for a group.
constexpr std::size_t kRowsWorthAGroup = 4;

bool is_associative(const Aggregation& aggregation) {
  return std::ranges::all_of(aggregation.functions, &AggregateFunction::is_associative);
}

class PartialTransform final : public Transform {
 public:
  PartialTransform(const Aggregation& aggregation, const Start& start)
      : aggregation_(&aggregation),
        no_rows_(concatenate({}, aggregation.states_type)),
        table_(aggregation),
        held_(start.context),
        reduces_batches_(is_associative(aggregation) && start.context.threads > 1),
        passes_rows_on_(!is_associative(aggregation) && start.is_partition) {}

  [[nodiscard]] bool takes_turns() const override { return true; }

  Chunk apply(const Batch& batch, const Turn& turn) override {
    if (batch.size() == 0 || passes_rows_on_) {
      turn([] {});
      return {batch.size() == 0 ? no_rows_ : GroupTable::states_of_rows(*aggregation_, batch)};
    }
    const std::optional<Batch> states = reduces_batches_ ? std::optional(reduce(batch)) : std::nullopt;
    const Column keys = GroupTable::hash_keys(*aggregation_, states ? *states : batch);
    std::optional<Chunk> result;
    turn([&] {
      if (passes_rows_on_) return;
      states ? table_.combine(*states, keys) : table_.update(batch, keys);
      rows_ += batch.size();
      held_.resize(table_.bytes());
      result = held_.is_over_budget() ? flush() : Chunk{no_rows_};
    });
    if (result) return std::move(*result);
    return {states ? *states : GroupTable::states_of_rows(*aggregation_, batch)};
  }

  std::optional<Chunk> flush() override {
    if (table_.size() == 0) return std::nullopt;
    passes_rows_on_ = !is_associative(*aggregation_) || std::exchange(rows_, 0) < table_.size() * kRowsWorthAGroup;
    held_.resize(0);
    return chunks_of(std::exchange(table_, GroupTable(*aggregation_)).finish());
  }

 private:
  Batch reduce(const Batch& batch) {
    constexpr std::size_t kTellingRows = 2048;
    GroupTable own(*aggregation_);
    own.update(batch, GroupTable::hash_keys(*aggregation_, batch));
    Batch states = std::move(own).finish();
    // A state may be the list of its rows' values.
    const bool has_shrunk =
        batch.size() >= states.size() * kRowsWorthAGroup && listed_values(states) * kRowsWorthAGroup <= batch.size();
    if (batch.size() >= kTellingRows && !has_shrunk) reduces_batches_ = false;
    return states;
  }

  [[nodiscard]] std::size_t listed_values(const Batch& states) const {
    std::size_t values = 0;
    for (const Column& state : std::span(states.records.children).subspan(aggregation_->plain_fields))
      values = std::max(values, state.type->is_list() ? state.elements().size : 0);
    return values;
  }

  const Aggregation* aggregation_;
  Batch no_rows_;
  GroupTable table_;
  HeldState held_;
  std::uint64_t rows_ = 0;  // in the table
  std::atomic<bool> reduces_batches_;
  std::atomic<bool> passes_rows_on_;
};

class PartialAggregate final : public StreamOperator {
 public:
  PartialAggregate(Aggregation aggregation, std::string description)
      : aggregation_(std::move(aggregation)), description_(std::move(description)) {}

  [[nodiscard]] std::vector<std::string> describe() const override { return {description_}; }
  [[nodiscard]] std::unique_ptr<Transform> start(Start start) const override {
    return std::make_unique<PartialTransform>(aggregation_, start);
  }

 private:
  Aggregation aggregation_;
  std::string description_;
};

class FinalAggregate final : public ShuffleOperator {
 public:
  explicit FinalAggregate(Aggregation aggregation) : aggregation_(std::move(aggregation)) {}

  [[nodiscard]] std::string division() const override {
    return aggregation_.keys == 0 ? "not at all" : "by key, then merged in the order of first rows";
  }
  [[nodiscard]] std::vector<std::string> describe() const override { return {"combine the states of each group"}; }
  [[nodiscard]] Result result() const override { return Result::combined_row_of_key; }
  // Lists of values are copied, and their repeats are found by hash.
  [[nodiscard]] std::size_t growth() const override {
    constexpr std::size_t kForLists = 6;
    const auto holds_one = [](const AggregateFunctionPtr& function) {
      return function->holds == AggregateFunction::Holds::one_value;
    };
    return std::ranges::all_of(aggregation_.functions, holds_one) ? 1 : kForLists;
  }
  [[nodiscard]] std::vector<SortKey> keys(const Batch& batch) const override {
    return ascending(aggregation_.keys_of(batch));
  }

  [[nodiscard]] std::unique_ptr<Scan> start(Start start) const override {
    Batch states = std::move(start.inputs.front());
    const Column keys = GroupTable::hash_keys(aggregation_, states);
    // Unless a partial table was flushed, each group has one state already.
    const std::span<const Column> grouped_by(&keys, aggregation_.keys == 0 ? 0 : 1);
    if (states.size() > 0 && group_rows(grouped_by, states.size()).first_rows.size() == states.size()) {
      return std::make_unique<SliceScan>(std::move(states));
    }
    GroupTable table(aggregation_);
    table.combine(states, keys);
    states = {};
    return std::make_unique<SliceScan>(std::move(table).finish());
  }

 private:
  Aggregation aggregation_;
};

}  // namespace

StreamPtr make_partial_aggregate(Aggregation aggregation, std::string description) {
  return std::make_shared<PartialAggregate>(std::move(aggregation), std::move(description));
}

ShufflePtr make_final_aggregate(Aggregation aggregation) {
  return std::make_shared<FinalAggregate>(std::move(aggregation));
}

}  // namespace treefold
