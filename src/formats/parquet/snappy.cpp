// After the unpacked size come elements, each led by a tag. Its two lowest bits give the kind:
//
//   0  a literal    the length less 1 in the tag's other bits; from 60 on, they count the bytes that hold it
//   1  a copy       the length less 4 in three bits, and the distance back in three bits and one byte
//   2  a copy       the length less 1, and the distance in two bytes
//   3  a copy       the same, with four bytes
#include "formats/parquet/snappy.h"

#include <cstring>

#include "base/varint.h"

namespace treefold {
namespace {

// A short element is moved as this many bytes, and the next one writes over the excess.
constexpr std::size_t kStride = 16;

void move_stride(char* to, const char* from) {
  char bytes[kStride];
  std::memcpy(bytes, from, kStride);
  std::memcpy(to, bytes, kStride);
}

std::size_t number_at(const char* bytes, std::size_t width) {
  std::size_t number = 0;
  for (std::size_t i = 0; i < width; ++i) number |= std::size_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  return number;
}

class SnappyUnpacker {
 public:
  SnappyUnpacker(std::string_view packed, std::span<char> out)
      : in_(packed.data()),
        in_end_(in_ + packed.size()),
        first_(out.data()),
        out_(first_),
        out_end_(out_ + out.size()) {}

  bool unpack() {
    while (in_ != in_end_) {
      while (in_left() > 2 * kStride && out_left() > 2 * kStride && take_short_elements()) continue;
      if (!take_element()) return false;
    }
    return out_ == out_end_;
  }

 private:
  [[nodiscard]] std::size_t in_left() const { return static_cast<std::size_t>(in_end_ - in_); }
  [[nodiscard]] std::size_t out_left() const { return static_cast<std::size_t>(out_end_ - out_); }
  [[nodiscard]] std::size_t written() const { return static_cast<std::size_t>(out_ - first_); }

  // A copy, and the literal before it if there is one. Stops at an element that needs more care.
  bool take_short_elements() {
    std::size_t tag = number_at(in_, 1);
    if (tag % 4 == 0) {
      const std::size_t length = (tag / 4) + 1;
      if (length > kStride) return false;
      move_stride(out_, in_ + 1);
      out_ += length;
      in_ += length + 1;
      tag = number_at(in_, 1);
    }
    const std::size_t kind = tag % 4;
    std::uint16_t next = 0;
    std::memcpy(&next, in_ + 1, sizeof next);
    const std::size_t length = kind == 1 ? (tag / 4 % 8) + 4 : (tag / 4) + 1;
    const std::size_t distance = kind == 1 ? (tag / 32 * 256) + (next % 256) : next;
    if (kind == 0 || kind == 3 || length > kStride || distance < length || distance > written()) return false;
    move_stride(out_, out_ - distance);
    out_ += length;
    in_ += kind + 1;
    return true;
  }

  bool take_element() {
    const std::size_t tag = number_at(in_++, 1);
    const std::size_t kind = tag % 4;
    const std::size_t upper = tag / 4;
    const std::size_t width = kind == 0 ? (upper < 60 ? 0 : upper - 59) : kind == 3 ? 4 : kind;
    if (width > in_left()) return false;
    const std::size_t number = number_at(in_, width);
    in_ += width;
    if (kind == 0) return take_literal((width == 0 ? upper : number) + 1);
    return kind == 1 ? copy((upper % 8) + 4, (upper / 8 * 256) + number) : copy(upper + 1, number);
  }

  bool take_literal(std::size_t length) {
    if (length > in_left() || length > out_left()) return false;
    std::memcpy(out_, in_, length);
    in_ += length;
    out_ += length;
    return true;
  }

  bool copy(std::size_t length, std::size_t distance) {
    if (distance == 0 || distance > written() || length > out_left()) return false;
    char* const end = out_ + length;
    // A copy that overlaps itself repeats a pattern, of which each move doubles what there is.
    for (; distance < kStride && out_ < end; out_ += distance, distance *= 2) move_stride(out_, out_ - distance);
    for (; out_ < end; out_ += kStride) move_stride(out_, out_ - distance);
    out_ = end;
    return true;
  }

  const char* in_;
  const char* in_end_;
  char* first_;
  char* out_;
  char* out_end_;
};

}  // namespace

// Flat, so that the unpacker's members stay in registers.
[[gnu::flatten]] bool unpack_snappy(std::string_view packed, std::span<char> out) {
  if (take_varint(packed, 32) != out.size()) return false;
  return SnappyUnpacker(packed, out).unpack();
}

}  // namespace treefold
