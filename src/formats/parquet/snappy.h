// Unpacks Snappy. A column packs to many short literals and copies, on which the library takes half as long again.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace treefold {

// `out` has `kPadding` behind it. Says whether `packed` is valid, and unpacks to just that size.
bool unpack_snappy(std::string_view packed, std::span<char> out);

// Removes a number of up to 35 bits, in 7 bits a byte, from the front. -1 if there is none.
std::int64_t take_varint(std::string_view& bytes);

}  // namespace treefold
