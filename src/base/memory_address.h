// The paths that name a table in the caller's memory.
#pragma once

#include <string_view>

namespace treefold {

inline constexpr std::string_view kMemoryPrefix = "memory://";

inline bool is_memory_address(std::string_view path) { return path.starts_with(kMemoryPrefix); }

}  // namespace treefold
