// The paths that name a database.
#pragma once

#include <string_view>

namespace treefold {

inline constexpr std::string_view kSqlitePrefix = "sqlite:";

inline bool is_database_address(std::string_view path) {
  return path.starts_with(kSqlitePrefix) || path.starts_with("postgresql://") || path.starts_with("postgres://");
}

}  // namespace treefold
