#include "values/builder.h"

namespace treefold {
namespace {

// Most gaps are short, and filling more than they need is quicker than finding out how long they are.
template <class T>
void fill_to(Vec<T>& values, std::size_t size, T value) {
  constexpr std::size_t kShort = 16;
  if (size - values.size() > kShort) return values.resize(size, value);
  T* const first = values.room(kShort);
  for (std::size_t i = 0; i < kShort; ++i) first[i] = value;
  values.end_at(values.data() + size);
  // Sparse records have more columns than the processor follows by itself.
  __builtin_prefetch(values.data() + size + (2 * kShort), 1);
}

}  // namespace

ColumnBuilder::ColumnBuilder(TypePtr type, const Usage& usage) : type_(std::move(type)), layout_(type_->layout()) {
  if (layout_ == Layout::bytes || layout_ == Layout::list) offsets_.push_back(0);
  if (layout_ == Layout::list) {
    children_.emplace_back(type_->element, type_->kind == Kind::map ? Usage::everything() : usage);
  }
  children_.reserve(type_->fields.size());
  for (std::size_t i = 0; i < type_->fields.size(); ++i) {
    const Usage* field_usage = usage.field(i);
    children_.push_back(field_usage != nullptr ? ColumnBuilder(type_->fields[i].type, *field_usage) : ColumnBuilder());
  }
}

void ColumnBuilder::reserve(std::size_t rows) {
  values_.reserve((rows * value_width(layout_)) + 1);
  if (!offsets_.empty()) offsets_.reserve(rows + 2);
}

void ColumnBuilder::pad_to(std::size_t size, State state) {
  if (size <= size_) return;
  if (is_read()) {
    fill_to(states_, size_, State::present);
    fill_to(states_, size, state);
    if (offsets_.empty()) {
      fill_to(values_, size * value_width(layout_), '\0');
    } else {
      fill_to(offsets_, size + 1, offsets_.back());
    }
  }
  size_ = size;
}

void ColumnBuilder::truncate(std::size_t size) {
  size_ = std::min(size_, size);
  if (states_.size() > size_) states_.resize(size_);
  if (!offsets_.empty()) offsets_.resize(size_ + 1);
  const std::size_t below = offsets_.empty() ? size_ : static_cast<std::size_t>(offsets_.back());
  values_.resize(layout_ == Layout::bytes ? below : size_ * value_width(layout_));
  for (ColumnBuilder& child : children_) child.truncate(below);
}

// Its values are enough zeros for any layout, and for offsets.
Column ColumnBuilder::absent_below(const Column& parent) {
  ColumnBuilder widest(decimal_type(kMaxPrecision, 0));
  widest.pad_to(parent.size, State::absent);
  return std::move(widest).finish_below(parent.states);
}

Column ColumnBuilder::finish_below(const Buffer& parent_states) && {
  if (!is_read()) return {.size = size_};
  Column column{.type = type_, .size = size_, .values = std::move(values_)};
  if (!states_.empty() || layout_ == Layout::none) {
    states_.resize(size_, State::present);
    for (std::size_t row = 0; parent_states && row < size_; ++row) {
      if (parent_states.as<State>()[row] == State::null) states_[row] = State::null;
    }
    column.states = std::move(states_);
  }
  if (!offsets_.empty()) column.offsets = std::move(offsets_);
  const bool is_struct = layout_ == Layout::fields;
  // The plain fields that no row has share their buffers, so that sparse records cost by their values.
  Column absent;
  column.children.reserve(children_.size());
  for (ColumnBuilder& child : children_) {
    if (is_struct && child.size_ == 0 && child.is_read() && !child.type_->is_nested() && size_ != 0) {
      if (!absent.is_read()) absent = absent_below(column);
      Column& field = column.children.emplace_back(absent);
      field.type = std::move(child.type_);
      if (child.layout_ == Layout::bytes) field.offsets = field.values;
      continue;
    }
    if (is_struct) child.pad_to(size_, State::absent);
    column.children.push_back(std::move(child).finish_below(is_struct ? column.states : Buffer()));
  }
  return column;
}

}  // namespace treefold
