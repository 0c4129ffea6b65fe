// Numbers in 7 bits a byte, the lowest first, as Avro, Snappy, Thrift and Protocol Buffers have them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace treefold {

inline constexpr std::size_t kLongestVarint = 10;

// So that a number near zero has few bits, whatever its sign.
inline std::uint64_t zigzag(std::int64_t number) {
  return (static_cast<std::uint64_t>(number) << 1U) ^ (number < 0 ? ~std::uint64_t{0} : 0);
}

template <class Out>
Out put_varint(Out out, std::uint64_t number) {
  for (; number >= 0x80U; number >>= 7U) *out++ = static_cast<char>(number | 0x80U);
  *out++ = static_cast<char>(number);
  return out;
}

// Removes one from the front. Nothing if it does not end within `bits`.
inline std::optional<std::uint64_t> take_varint(std::string_view& bytes, unsigned bits) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < bits && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80U) return number;
  }
  return std::nullopt;
}

}  // namespace treefold
