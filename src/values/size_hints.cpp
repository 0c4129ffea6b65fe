#include "values/size_hints.h"

namespace treefold {

void SizeHints::learn(const Column& records, std::size_t input_bytes) {
  std::vector<Size> sizes;
  const auto add = [&](const auto& self, const Column& column) -> void {
    if (!column.is_read()) return;
    // A field that no row has gets no buffers of its own.
    const bool is_unused = column.states && count_rows(column, State::present) == 0;
    const bool is_text = column.type->layout() == Layout::bytes;
    sizes.push_back({is_unused ? 0 : column.size, is_text ? column.all_bytes().size() : 0});
    for (const Column& child : column.children) self(self, child);
  };
  add(add, records);
  const std::scoped_lock lock(mutex_);
  type_ = records.type;
  input_bytes_ = input_bytes;
  sizes_.swap(sizes);
}

void SizeHints::reserve(ColumnBuilder& records, std::size_t input_bytes) const {
  std::unique_lock lock(mutex_);
  // A batch that is far larger is one record of another kind.
  if (type_.get() != &records.type() || input_bytes > input_bytes_ * 4 || input_bytes == 0) return;
  constexpr double kSlack = 1.125;
  const double scale = kSlack * static_cast<double>(input_bytes) / static_cast<double>(input_bytes_);
  const std::vector<Size> sizes = sizes_;
  lock.unlock();
  const auto scaled = [scale](std::size_t size) { return static_cast<std::size_t>(static_cast<double>(size) * scale); };
  auto next = sizes.begin();
  const auto make_room = [&](const auto& self, ColumnBuilder& column) -> void {
    if (!column.is_read() || next == sizes.end()) return;
    const Size& size = *next++;
    if (size.text_bytes > 0) column.text_bytes().reserve(scaled(size.text_bytes));
    if (size.rows > 0) column.reserve(scaled(size.rows));
    const std::size_t children = column.type().is_list() ? 1 : column.type().fields.size();
    for (std::size_t i = 0; i < children; ++i) self(self, column.child(i));
  };
  make_room(make_room, records);
}

}  // namespace treefold
