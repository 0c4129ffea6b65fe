#include "physical/group_table.h"

#include "ops/group.h"
#include "ops/hash_keys.h"
#include "values/block.h"
#include "values/gather.h"

namespace treefold {

GroupTable::GroupTable(const Aggregation& aggregation) : aggregation_(&aggregation) {
  for (const AggregateFunctionPtr& function : aggregation.functions) accumulators_.push_back(function->start());
}

Column GroupTable::hash_keys(const Aggregation& aggregation, const Batch& batch) {
  return aggregation.keys == 0 ? Column() : encode_for_hashing(aggregation.keys_of(batch), batch.size());
}

Batch GroupTable::states_of_rows(const Aggregation& aggregation, const Batch& rows) {
  GroupTable table(aggregation);
  const Rows each = row_range(0, rows.size());
  table.add_groups(rows, each);
  table.update_states(rows, each);
  return std::move(table).finish();
}

Rows GroupTable::find_groups(const Batch& batch, const Column& hash_keys) {
  Rows groups(batch.size(), 0);
  if (aggregation_->keys > 0) table_.add(hash_keys, 0, groups);
  const std::size_t all = aggregation_->keys > 0 ? table_.size() : std::min<std::size_t>(batch.size(), 1);
  if (all > size_) add_groups(batch, first_appearances(groups, size_, all));
  return groups;
}

void GroupTable::add_groups(const Batch& batch, RowSpan first_rows) {
  // Many small batches would cost more than their rows do.
  constexpr std::size_t kJoinedAtOnce = 64;
  Batch plain = batch;
  plain.records.type = aggregation_->states_type;
  for (Column& input : std::span(plain.records.children).subspan(aggregation_->plain_fields))
    input = {.size = batch.size()};
  first_row_bytes_ += byte_size(first_rows_.emplace_back(gather(plain, first_rows)));
  if (first_rows_.size() > kJoinedAtOnce && first_rows_.size() * kJoinedAtOnce > size_) {
    first_rows_ = {concatenate(std::exchange(first_rows_, {}), nullptr)};
    first_row_bytes_ = byte_size(first_rows_.front());
  }
  size_ += first_rows.size();
  check_row_count(size_);
  for (const auto& accumulator : accumulators_) accumulator->resize(size_);
}

void GroupTable::update_states(const Batch& rows, RowSpan groups) {
  for (std::size_t i = 0; i < accumulators_.size(); ++i) {
    const Column& input = rows.records.children[aggregation_->plain_fields + i];
    if (!input.offsets) {
      accumulators_[i]->update(input.children, groups);
      continue;
    }
    Rows group_of = segment_numbers(offsets_of(input));
    for (Row& group : group_of) group = groups[group];
    accumulators_[i]->update(input.elements().children, group_of);
  }
}

void GroupTable::update(const Batch& rows, const Column& hash_keys) {
  update_states(rows, find_groups(rows, hash_keys));
}

void GroupTable::combine(const Batch& states, const Column& hash_keys) {
  const Rows groups = find_groups(states, hash_keys);
  for (std::size_t i = 0; i < accumulators_.size(); ++i) {
    accumulators_[i]->combine(states.records.children[aggregation_->plain_fields + i], groups);
  }
}

std::size_t GroupTable::bytes() const {
  std::size_t bytes = table_.bytes() + first_row_bytes_;
  for (const auto& accumulator : accumulators_) bytes += accumulator->bytes();
  return bytes;
}

Batch GroupTable::finish() && {
  table_ = KeyTable(0);
  if (size_ == 0 && aggregation_->keys == 0) {
    add_groups({missing_column(aggregation_->states_type, 1), missing_column(plain_type(Kind::integer), 1)},
               Rows(1, 0));
  }
  Batch groups = concatenate(std::move(first_rows_), aggregation_->states_type);
  groups.records.states = {};
  const Rows all = row_range(0, size_);
  for (std::size_t i = 0; i < accumulators_.size(); ++i) {
    groups.records.children[aggregation_->plain_fields + i] = std::exchange(accumulators_[i], nullptr)->states(all);
  }
  return groups;
}

}  // namespace treefold
