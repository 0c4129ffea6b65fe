// Unpacks Snappy. A column packs to many short literals and copies, on which the library takes half as long again.
#pragma once

#include <span>
#include <string_view>

namespace treefold {

// `out` has `kPadding` behind it. Says whether `packed` is valid, and unpacks to just that size.
bool unpack_snappy(std::string_view packed, std::span<char> out);

}  // namespace treefold
