// Columns as Arrow's arrays.
#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/util/bitmap_generate.h>

#include "base/errors.h"
#include "formats/arrow/bridge.h"
#include "formats/arrow/status.h"

namespace treefold {
namespace {

using ArrowBuffer = std::shared_ptr<arrow::Buffer>;

class SharedBuffer : public arrow::Buffer {
 public:
  SharedBuffer(treefold::Buffer owner, std::size_t bytes)
      : arrow::Buffer(owner.as<std::uint8_t>(), static_cast<std::int64_t>(bytes)), owner_(std::move(owner)) {}

 private:
  treefold::Buffer owner_;
};

ArrowBuffer share(Buffer buffer, std::size_t bytes) { return std::make_shared<SharedBuffer>(std::move(buffer), bytes); }

template <class To, class From>
ArrowBuffer converted(const From* values, std::size_t count) {
  Vec<To> result(count);
  std::transform(values, values + count, result.data(), [](From value) { return static_cast<To>(value); });
  return share(std::move(result), count * sizeof(To));
}

// A bit for each value, set where it equals `one`.
template <class T>
ArrowBuffer bitmap(const T* values, std::size_t count, T one) {
  const std::size_t bytes = (count + 7) / 8;
  Vec<std::uint8_t> bits(bytes, 0);
  arrow::internal::GenerateBitsUnrolled(bits.data(), 0, static_cast<std::int64_t>(count),
                                        [&] { return *values++ == one; });
  return share(std::move(bits), bytes);
}

ArrowBuffer narrow_offsets(const Column& column) {
  if (column.begin_of(column.size) > std::numeric_limits<std::int32_t>::max()) {
    throw BadValue("a column has more than 2 GiB of text, or as many elements, in one batch");
  }
  return converted<std::int32_t>(column.offsets.as<Offset>(), column.size + 1);
}

ArrowBuffer values_of(const Column& column) {
  const Layout layout = column.type->layout();
  if (layout == Layout::byte) return bitmap(column.values.as<bool>(), column.size, true);
  if (layout == Layout::bytes) return share(column.values, column.begin_of(column.size));
  if (column.type->kind == Kind::date) return converted<std::int32_t>(column.values.as<std::int64_t>(), column.size);
  if (column.type->kind == Kind::decimal && layout == Layout::int64) {
    return converted<Int128>(column.values.as<std::int64_t>(), column.size);
  }
  return share(column.values, column.size * value_width(layout));
}

std::shared_ptr<arrow::ArrayData> nulls(const std::shared_ptr<arrow::DataType>& type, std::size_t size) {
  return unwrap(arrow::MakeArrayOfNull(type, static_cast<std::int64_t>(size)))->data();
}

std::shared_ptr<arrow::ArrayData> array_data(const Column& column, const std::shared_ptr<arrow::DataType>& type) {
  if (column.type->kind == Kind::null) return nulls(type, column.size);
  const std::size_t present = count_rows(column, State::present);
  arrow::BufferVector buffers{present == column.size ? nullptr
                                                     : bitmap(column.states.as<State>(), column.size, State::present)};
  if (column.offsets) buffers.push_back(narrow_offsets(column));
  if (!column.type->is_nested()) buffers.push_back(values_of(column));
  arrow::ArrayDataVector children;
  for (const auto& field : type->fields()) {
    const bool is_placeholder = column.children.empty();
    children.push_back(is_placeholder ? nulls(field->type(), column.size)
                                      : array_data(column.children[children.size()], field->type()));
  }
  return arrow::ArrayData::Make(type, static_cast<std::int64_t>(column.size), std::move(buffers), std::move(children),
                                static_cast<std::int64_t>(column.size - present));
}

}  // namespace

std::shared_ptr<arrow::Array> to_arrow(const Column& column, const std::shared_ptr<arrow::DataType>& type) {
  return arrow::MakeArray(array_data(column, type));
}

}  // namespace treefold
