// Past these, Treefold refuses at once. docs/data.md lists them for users.
#pragma once

#include <cstddef>

namespace treefold {

inline constexpr std::size_t kMaxNesting = 1000;
inline constexpr std::size_t kMaxRecordBytes = std::size_t{1} << 30;
inline constexpr std::size_t kMaxColumns = 20000;
inline constexpr std::size_t kMaxMappingBytes = std::size_t{8} << 20;

}  // namespace treefold
