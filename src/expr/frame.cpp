#include "expr/frame.h"

#include <ranges>
#include <stdexcept>

#include "ops/group.h"
#include "values/batch.h"
#include "values/gather.h"

namespace treefold {
namespace {

Ordinal ordinal_in(const Binding& binding, std::size_t row) {
  if (!binding.ordinals || binding.rows[row] == kNoRow) return kNoOrdinal;
  return ordinal_at(*binding.ordinals, binding.rows[row]);
}

constexpr std::int64_t kNoNumber = -1;

template <class Number>
Column number_rows(const RowMap& rows, Number number) {
  Vec<std::int64_t> numbers(rows.size());
  Vec<State> states;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    numbers[i] = rows[i] == kNoRow ? kNoNumber : number(rows[i]);
    if (numbers[i] != kNoNumber) continue;
    numbers[i] = 0;
    states.resize(rows.size(), State::present);
    states[i] = State::null;
  }
  return flat_column(plain_type(Kind::integer), std::move(numbers), states.empty() ? Buffer() : std::move(states));
}

}  // namespace

RowMap RowMap::identity(std::size_t size) {
  RowMap map;
  map.size_ = size;
  return map;
}

RowMap RowMap::at(const RowMap& picks) const {
  if (is_identity()) return picks;
  if (picks.is_identity()) return *this;
  const Row* from = rows_.as<Row>();
  Rows rows(picks.size());
  std::ranges::transform(picks.span(), rows.begin(), [&](Row pick) { return pick == kNoRow ? kNoRow : from[pick]; });
  return rows;
}

Column RowMap::as_key() const { return key_of_rows(listed().span()); }

Binding Binding::of(Column column) {
  const std::size_t size = column.size;
  return {.column = share(std::move(column)), .rows = RowMap::identity(size)};
}

Binding Binding::at(const RowMap& picks) const {
  Binding picked = *this;
  picked.rows = rows.at(picks);
  return picked;
}

Column Binding::values() const { return rows.is_identity() ? *column : gather(*column, rows.span()); }

Column Binding::numbers() const {
  const auto* numbers = column->numbers.as<std::int64_t>();
  return number_rows(rows, [&](Row row) { return numbers == nullptr || numbers[row] == 0 ? kNoNumber : numbers[row]; });
}

Column Binding::positions_in_list() const {
  if (is_copy) return Binding{.column = positions, .rows = rows}.values();
  if (!list) return number_rows(rows, [](Row) { return 0; });
  const std::span<const Offset> offsets = offsets_of(*list);
  std::size_t at = 0;
  return number_rows(rows, [&](Row row) {
    // Rows mostly stay in one list, or go on to the next.
    if (row >= offsets[at + 1]) ++at;
    if (row < offsets[at] || row >= offsets[at + 1]) at = segment_of(offsets, row);
    return row - offsets[at];
  });
}

Bindings bindings_at(const Bindings& bindings, const RowMap& picks) {
  Bindings picked;
  for (const auto& [slot, binding] : bindings) picked.emplace(slot, binding.at(picks));
  return picked;
}

Frame::Frame(std::size_t size, Bindings bindings)
    : parent_rows_(RowMap::identity(size)), bindings_(std::move(bindings)) {}

Frame::Frame(FramePtr parent, RowMap parent_rows, Bindings bindings)
    : parent_(std::move(parent)), parent_rows_(std::move(parent_rows)), bindings_(std::move(bindings)) {}

void Frame::bind(Slot slot, Binding binding) {
  // What was computed from the slot's earlier values no longer holds.
  std::erase_if(shared_, [&](const auto& entry) { return std::ranges::count(entry.first->free_slots, slot) > 0; });
  bindings_[slot] = std::move(binding);
}

bool Frame::binds_any_of(const Expr& expr) const {
  return std::ranges::any_of(expr.free_slots, [&](Slot slot) { return binds(slot); });
}

FramePtr Frame::home_of(const Expr& expr) const {
  bool multiplies = false;
  for (const Frame* frame = this; frame->parent_ && !frame->binds_any_of(expr); frame = frame->parent_.get()) {
    multiplies |= !frame->bindings_.empty() && !frame->parent_rows_.is_identity();
    if (multiplies && frame->parent_->binds_any_of(expr)) return frame->parent_;
  }
  return nullptr;
}

std::optional<Binding> Frame::recall(const Expr& shared) const {
  for (const Frame* frame = this; frame != nullptr; frame = frame->parent_.get()) {
    const auto known = frame->shared_.find(&shared);
    if (known != frame->shared_.end()) return known->second.at(rows_in(*frame));
    if (frame->binds_any_of(shared)) break;
  }
  return std::nullopt;
}

const Binding& Frame::find(Slot slot) const {
  if (const auto own = bindings_.find(slot); own != bindings_.end()) return own->second;
  if (const auto known = inherited_.find(slot); known != inherited_.end()) return known->second;
  for (const Frame* above = parent_.get(); above != nullptr; above = above->parent_.get()) {
    if (above->binds(slot)) return inherited_[slot] = above->bindings_.at(slot).at(rows_in(*above));
  }
  throw std::logic_error("an expression reads a slot that no frame binds");
}

RowMap Frame::rows_in(const Frame& ancestor) const {
  if (&ancestor == this) return RowMap::identity(size());
  if (&ancestor == parent_.get()) return parent_rows_;
  if (const auto known = ancestor_rows_.find(&ancestor); known != ancestor_rows_.end()) return known->second;
  return ancestor_rows_[&ancestor] = parent_->rows_in(ancestor).at(parent_rows_);
}

Bindings Frame::bindings_since(const Frame* ancestor) const {
  Bindings all;
  for (const Frame* frame = this; frame != ancestor; frame = frame->parent_.get()) {
    for (const Slot slot : frame->bindings_ | std::views::keys) all.try_emplace(slot, find(slot));
  }
  return all;
}

Ordinal Frame::ordinal(std::size_t row, const Expr* about) const {
  Ordinal found = kNoOrdinal;
  if (about != nullptr) {
    for (const Slot slot : about->free_slots) {
      if (found == kNoOrdinal) found = ordinal_in(find(slot), row);
    }
  }
  for (const Frame* frame = this; frame != nullptr && row != kNoRow; frame = frame->parent_.get()) {
    for (const Binding& binding : frame->bindings_ | std::views::values) {
      if (found == kNoOrdinal) found = ordinal_in(binding, row);
    }
    row = frame->parent_rows_[row];
  }
  return found;
}

FramePtr unit_frame() { return std::make_shared<const Frame>(1, Bindings()); }

FramePtr select(FramePtr frame, RowMap rows) {
  return std::make_shared<const Frame>(std::move(frame), std::move(rows));
}

}  // namespace treefold
