#include "values/appender.h"

namespace treefold {
namespace {

template <class T>
void append_optional(Vec<T>& all, std::size_t earlier, const Buffer& buffer, std::size_t count) {
  if (!buffer) return;
  all.resize(earlier, T{});
  all.append({buffer.as<T>(), count});
}

template <class T>
Buffer finish_optional(Vec<T> all, std::size_t size) {
  if (all.empty()) return {};
  all.resize(size, T{});
  return all;
}

}  // namespace

void ColumnAppender::append(const Column& part) {
  const std::size_t earlier = std::exchange(size_, size_ + part.size);
  check_row_count(size_);
  if (!part.is_read()) return;
  if (!type_) type_ = part.type;
  static_assert(State{} == State::present);
  append_optional(states_, earlier, part.states, part.size);
  append_optional(numbers_, earlier, part.numbers, part.size);
  if (part.offsets) {
    if (offsets_.empty()) offsets_.push_back(0);
    const Offset base = offsets_.back();
    std::ranges::transform(offsets_of(part).subspan(1), offsets_.extend(part.size),
                           [base](Offset offset) { return base + offset; });
  }
  const Layout layout = type_->layout();
  values_.append(
      {part.values.as<char>(), layout == Layout::bytes ? part.begin_of(part.size) : part.size * value_width(layout)});
  children_.resize(part.children.size());
  for (std::size_t i = 0; i < children_.size(); ++i) children_[i].append(part.children[i]);
}

Column ColumnAppender::finish() && {
  if (!type_) return {.size = size_};
  Column column{
      .type = type_, .size = size_, .states = finish_optional(std::move(states_), size_), .values = std::move(values_)};
  column.numbers = finish_optional(std::move(numbers_), size_);
  if (!offsets_.empty()) column.offsets = std::move(offsets_);
  for (ColumnAppender& child : children_) column.children.push_back(std::move(child).finish());
  return column;
}

}  // namespace treefold
