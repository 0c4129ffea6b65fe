#include "values/block.h"

#include <array>
#include <stdexcept>

#include "values/narrowing.h"

namespace treefold {
namespace {

constexpr std::array kBuffers{&Column::states, &Column::offsets, &Column::values, &Column::numbers};
constexpr std::uint64_t kNone = ~std::uint64_t{0};

struct Header {
  std::uint64_t size = 0;
  std::uint64_t children = kNone;  // for a column that was not read
  std::array<std::uint64_t, kBuffers.size()> bytes{kNone, kNone, kNone, kNone};
};

Header header_of(const Column& column) {
  if (!column.is_read()) return {.size = column.size};
  Header header{column.size,
                column.children.size(),
                {column.size * sizeof(State), (column.size + 1) * sizeof(Offset), own_value_bytes(column),
                 column.size * sizeof(std::int64_t)}};
  for (std::size_t i = 0; i < kBuffers.size(); ++i) {
    if (!(column.*kBuffers[i])) header.bytes[i] = kNone;
  }
  return header;
}

std::size_t byte_size(const Column& column) {
  std::size_t total = sizeof(Header);
  for (const std::uint64_t bytes : header_of(column).bytes) total += bytes == kNone ? 0 : bytes;
  for (const Column& child : column.children) total += byte_size(child);
  return total;
}

bool holds_integers(Buffer Column::* buffer, const Type& type) {
  return buffer == &Column::values ? type.layout() == Layout::int64 : buffer != &Column::states;
}

template <class Plain>
void append_plain(const Plain& plain, Bytes& out) {
  std::memcpy(out.extend(sizeof plain), &plain, sizeof plain);
}

void append_integers(std::span<const std::int64_t> numbers, Bytes& out) {
  const Narrowing narrowing = narrowing_for(numbers);
  append_plain(narrowing, out);
  append_narrowed(numbers, narrowing, out);
}

void append_column(const Column& column, Bytes& out) {
  const Header header = header_of(column);
  append_plain(header, out);
  for (std::size_t i = 0; i < kBuffers.size(); ++i) {
    if (header.bytes[i] == kNone) continue;
    const Buffer& buffer = column.*kBuffers[i];
    if (holds_integers(kBuffers[i], *column.type)) {
      append_integers({buffer.as<std::int64_t>(), header.bytes[i] / sizeof(std::int64_t)}, out);
    } else {
      out.append({buffer.as<char>(), header.bytes[i]});
    }
  }
  for (const Column& child : column.children) append_column(child, out);
}

std::string_view take(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size()) throw std::logic_error("a block of rows is cut short");
  return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

template <class Plain>
Plain read_plain(std::string_view& bytes) {
  Plain plain;
  std::memcpy(static_cast<void*>(&plain), take(bytes, sizeof plain).data(), sizeof plain);
  return plain;
}

Buffer read_integers(std::string_view& bytes, std::size_t count) {
  const auto narrowing = read_plain<Narrowing>(bytes);
  return widened(take(bytes, count * narrowing.width), narrowing);
}

Buffer read_bytes(std::string_view& bytes, std::size_t count) {
  Bytes buffer(count);
  std::ranges::copy(take(bytes, count), buffer.data());
  return buffer;
}

Column read_column(std::string_view& bytes, const TypePtr& type) {
  const auto header = read_plain<Header>(bytes);
  Column column{.size = header.size};
  if (header.children == kNone) return column;
  column.type = type;
  for (std::size_t i = 0; i < kBuffers.size(); ++i) {
    if (header.bytes[i] == kNone) continue;
    column.*kBuffers[i] = holds_integers(kBuffers[i], *type)
                              ? read_integers(bytes, header.bytes[i] / sizeof(std::int64_t))
                              : read_bytes(bytes, header.bytes[i]);
  }
  for (std::size_t i = 0; i < header.children; ++i) {
    column.children.push_back(read_column(bytes, type->is_list() ? type->element : type->fields.at(i).type));
  }
  return column;
}

}  // namespace

std::size_t byte_size(const Batch& batch) { return byte_size(batch.records) + byte_size(batch.ordinals); }

void append_block(const Batch& batch, Bytes& out) {
  out.reserve(out.size() + byte_size(batch) + 1);
  append_column(batch.records, out);
  append_column(batch.ordinals, out);
}

Batch read_block(std::string_view& bytes, const TypePtr& type) {
  Column records = read_column(bytes, type);
  return {std::move(records), read_column(bytes, plain_type(Kind::integer))};
}

}  // namespace treefold
