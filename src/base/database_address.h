// The paths that name a database, or anything else that is no plain file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace treefold {

inline constexpr std::string_view kSqlitePrefix = "sqlite:";

inline bool is_database_address(std::string_view path) {
  return path.starts_with(kSqlitePrefix) || path.starts_with("postgresql://") || path.starts_with("postgres://");
}

// Of a server, an object store or a table in memory. SQLite's address has none.
inline bool has_scheme(std::string_view path) { return path.find("://") != std::string_view::npos; }

inline std::string_view without_sqlite_prefix(std::string_view path) {
  return path.substr(path.starts_with(kSqlitePrefix) ? kSqlitePrefix.size() : 0);
}

// A relative path, or that of a SQLite file, as it is found from `folder`. Any other stays, and so does "-".
inline std::string from_folder(const std::filesystem::path& folder, const std::string& path) {
  if (path == "-" || has_scheme(path)) return path;
  const std::string_view file = without_sqlite_prefix(path);
  return path.substr(0, path.size() - file.size()) + (folder / file).string();
}

}  // namespace treefold
