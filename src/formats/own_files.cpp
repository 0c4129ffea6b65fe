#include "formats/own_files.h"

#include <re2/re2.h>

#include "base/database_address.h"
#include "storage/compression.h"
#include "storage/input_file.h"
#include "treefold/diagnostic.h"

namespace treefold {

std::string real_path(const std::string& path) {
  std::string text = resolved_path(path);
  if (text.size() > 1 && !has_scheme(text) && text.ends_with('/')) text.pop_back();
  return text;
}

bool is_empty_or_starts_with(const std::string& path, std::string_view start) {
  FileSystem& files = file_system_of(path);
  if (files.kind_of(path) != FileKind::regular) return true;
  std::string found(start.size(), '\0');
  try {
    found.resize(
        decompressing(read_from_start(files.open_file(path)), extensions_of(path).compression, path)->read(found));
  } catch (const Error& error) {
    if (error.fault() != Fault::data) throw;
    return false;
  }
  return found.empty() || found == start;
}

void OwnFiles::add(const std::string& path, std::string signature) {
  if (path == kStandardStream || is_database_address(path)) return;
  const std::string real = real_path(path);
  std::string pattern = RE2::QuoteMeta(real);
  const int parts = RE2::GlobalReplace(&pattern, RE2::QuoteMeta(RE2::QuoteMeta("${part}")), "[0-9]+");
  const int tables = RE2::GlobalReplace(&pattern, RE2::QuoteMeta(RE2::QuoteMeta("${table}")), "[^/]+");
  if (parts + tables == 0) {
    signatures_[real] = std::move(signature);
    return;
  }
  patterns_.push_back({std::make_shared<const RE2>(pattern, RE2::Latin1)});
  if (tables != 0) patterns_.back().table_folder = real.substr(0, real.rfind('/', real.find("${table}")));
}

bool OwnFiles::has(const std::string& path, const std::optional<std::string>& searched) const {
  if (signatures_.empty() && patterns_.empty()) return false;
  const std::string real = real_path(path);
  if (const auto found = signatures_.find(real); found != signatures_.end()) {
    return found->second.empty() || is_empty_or_starts_with(path, found->second);
  }
  return std::ranges::any_of(patterns_, [&](const Pattern& pattern) {
    return RE2::FullMatch(real, *pattern.paths) && !(searched && pattern.table_folder == real_path(*searched));
  });
}

}  // namespace treefold
