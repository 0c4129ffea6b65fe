// The primitives of Avro's binary encoding. A long is a zigzag varint, and bytes follow their length.
#pragma once

#include <cstdint>

#include "base/varint.h"
#include "base/vec.h"
#include "formats/typed/typed_reader.h"

namespace treefold {

struct AvroEndsEarly : DamagedFile {
  AvroEndsEarly() : DamagedFile("a value goes on past the end") {}
};

// Every member throws DamagedFile.
class AvroCursor {
 public:
  // `bytes` lie in padded memory.
  explicit AvroCursor(std::string_view bytes) : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  [[nodiscard]] std::size_t left() const { return static_cast<std::size_t>(end_ - at_); }

  std::int64_t read_long() {
    const char* at = at_;
    std::uint64_t bits = 0;
    for (unsigned shift = 0;; shift += 7) {
      if (at == end_) throw AvroEndsEarly();
      const auto byte = static_cast<std::uint8_t>(*at++);
      if (shift == 63 && byte > 1) throw DamagedFile("a number has more than 64 bits");
      bits |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) break;
    }
    at_ = at;
    return static_cast<std::int64_t>((bits >> 1U) ^ -(bits & 1U));
  }

  std::size_t read_size() {
    const std::int64_t size = read_long();
    if (size < 0) throw DamagedFile("a length is negative");
    return static_cast<std::size_t>(size);
  }

  // Of a union's branch or an enum's symbol.
  std::size_t read_index(std::size_t choices) {
    const auto index = static_cast<std::uint64_t>(read_long());
    if (index >= choices) throw DamagedFile("a union or an enum has a choice that its schema lacks");
    return index;
  }

  std::string_view read_fixed(std::size_t size) {
    if (size > left()) throw AvroEndsEarly();
    return {std::exchange(at_, at_ + size), size};
  }
  std::string_view read_bytes() { return read_fixed(read_size()); }

  // Little-endian, as this machine is.
  template <class T>
  T read_raw() {
    T value{};
    std::memcpy(&value, read_fixed(sizeof value).data(), sizeof value);
    return value;
  }

  // Arrays and maps come in runs of items. The last has none.
  std::size_t read_run(std::size_t least_item_bytes) {
    const std::int64_t count = read_long();
    if (count < 0) read_size();
    const auto items = count < 0 ? -static_cast<std::size_t>(count) : static_cast<std::size_t>(count);
    expect_values(items, least_item_bytes);
    return items;
  }

  // Refuses a count that the bytes cannot hold before any work is done for it.
  void expect_values(std::size_t count, std::size_t least_bytes) {
    if (least_bytes == 0) {
      if (count > values_without_bytes_) throw DamagedFile("it claims over 67 million values that take no bytes");
      values_without_bytes_ -= count;
    } else if (count > left()) {
      throw DamagedFile("it claims more values than it has bytes");
    }
  }

 private:
  const char* at_;
  const char* end_;
  std::size_t values_without_bytes_ = std::size_t{1} << 26;
};

inline void write_avro_long(Bytes& out, std::int64_t value) {
  out.end_at(put_varint(out.room(kLongestVarint), zigzag(value)));
}

inline void write_avro_bytes(Bytes& out, std::string_view bytes) {
  write_avro_long(out, std::ssize(bytes));
  append(out, bytes);
}

}  // namespace treefold
