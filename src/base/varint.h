// Numbers in 7 bits a byte, the lowest first, as Snappy, Thrift and Protocol Buffers have them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace treefold {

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
