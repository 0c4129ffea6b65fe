#include "values/appender.h"

#include "base/assert.h"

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

void ColumnAppender::enqueue(const Column& part) {
  const std::scoped_lock lock(mutex_);
  top_.enqueue(part);
}

void ColumnAppender::copy_waiting() {
  std::unique_lock lock(mutex_);
  top_.copy_waiting(lock);
}

Column ColumnAppender::finish() && {
  copy_waiting();
  return std::move(top_).finish();
}

void ColumnAppender::Level::enqueue(const Column& part) {
  waiting.emplace_back(part).children.clear();
  assert(children.empty() || children.size() == part.children.size());
  children.resize(part.children.size());
  for (std::size_t i = 0; i < children.size(); ++i) children[i].enqueue(part.children[i]);
}

void ColumnAppender::Level::copy_waiting(std::unique_lock<std::mutex>& lock) {
  while (!is_copying && !waiting.empty()) {
    std::vector<Column> parts = std::exchange(waiting, {});
    is_copying = true;
    lock.unlock();
    for (Column& part : parts) append(std::exchange(part, {}));
    lock.lock();
    is_copying = false;
  }
  for (Level& child : children) child.copy_waiting(lock);
}

void ColumnAppender::Level::append(const Column& part) {
  const std::size_t earlier = std::exchange(size, size + part.size);
  check_row_count(size);
  if (!part.is_read()) return;
  if (!type) type = part.type;
  static_assert(State{} == State::present);
  append_optional(states, earlier, part.states, part.size);
  append_optional(numbers, earlier, part.numbers, part.size);
  if (part.offsets) {
    if (offsets.empty()) offsets.push_back(0);
    const Offset base = offsets.back();
    std::ranges::transform(offsets_of(part).subspan(1), offsets.extend(part.size),
                           [base](Offset offset) { return base + offset; });
  }
  values.append({part.values.as<char>(), own_value_bytes(part)});
}

Column ColumnAppender::Level::finish() && {
  if (!type) return {.size = size};
  Column column{
      .type = type, .size = size, .states = finish_optional(std::move(states), size), .values = std::move(values)};
  column.numbers = finish_optional(std::move(numbers), size);
  if (!offsets.empty()) column.offsets = std::move(offsets);
  for (Level& child : children) column.children.push_back(std::move(child).finish());
  return column;
}

}  // namespace treefold
