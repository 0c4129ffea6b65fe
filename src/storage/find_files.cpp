#include "storage/find_files.h"

#include <fnmatch.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>

#include "base/database_address.h"
#include "base/errors.h"
#include "base/strings.h"
#include "storage/file_system.h"

namespace treefold {
namespace {

Error not_found(const Text& path, std::string message, std::vector<std::string> candidates = {}) {
  return resource_error("no-file", std::move(message), path.span).with_candidates(std::move(candidates));
}

std::vector<std::string> near_files(FileSystem& file_system, const std::filesystem::path& path) {
  std::vector<std::string> names;
  for (const std::filesystem::path other : file_system.glob(path.parent_path() / "*")) {
    names.push_back(other.filename());
  }
  std::ranges::sort(names);
  return nearest_names(path.filename().string(), names);
}

// Among names that differ only in a last number, as our parts do, a_9.csv comes before a_10.csv.
void order_parts_by_number(std::vector<std::string>& sorted) {
  static const RE2 kPart(R"((?s)(.*_)\d+((?:\.[^/_]*)?))", RE2::Latin1);
  std::map<std::pair<std::string, std::string>, std::vector<std::string*>> series;
  for (std::string& path : sorted) {
    std::pair<std::string, std::string> around;
    if (RE2::FullMatch(path, kPart, &around.first, &around.second)) series[around].push_back(&path);
  }
  for (const std::vector<std::string*>& places : std::views::values(series)) {
    std::vector<std::string> parts;
    parts.reserve(places.size());
    for (std::string* place : places) parts.push_back(std::move(*place));
    std::ranges::stable_sort(parts, {}, &std::string::size);
    for (std::size_t i = 0; i < parts.size(); ++i) *places[i] = std::move(parts[i]);
  }
}

// Programs keep their logs and their unfinished files in these.
bool is_bookkeeping(std::string_view folder) {
  static constexpr auto kStarts = std::to_array<std::string_view>(
      {"_temporary", "_tmp", "_delta_log", "_change_data", "_spark_metadata", "_symlink_format_manifest",
       "_impala_insert_staging", "_logs", "__MACOSX", "__pycache__"});
  return std::ranges::any_of(kStarts, [&](std::string_view start) { return folder.starts_with(start); });
}

// Leaves out what `**` has reached through a folder that starts with `_`, and that no other part of the pattern names.
void pass_over_private_folders(const std::string& pattern, FoundFiles& found) {
  const std::vector<std::filesystem::path> parts = [whole = std::filesystem::path(pattern)] {
    return std::vector<std::filesystem::path>(whole.begin(), whole.end());
  }();
  const auto any_depth = std::ranges::find(parts, "**");
  if (any_depth == parts.end()) return;
  std::erase_if(found.paths, [&](const std::string& match) {
    const std::filesystem::path path = match;
    if (parts.back() == "**" && path.filename().native().starts_with('.')) return true;
    std::ptrdiff_t depth = 0;
    for (const std::string name : path.parent_path()) {
      if (depth++ < any_depth - parts.begin() || !name.starts_with('_') || is_partition_folder(name)) continue;
      const auto names_it = [&](const std::string& part) {
        return part.starts_with('_') && glob_part_matches(part, name);
      };
      if (std::any_of(any_depth, parts.end() - 1, names_it)) continue;
      if (!is_bookkeeping(name)) found.set_aside.push_back(match);
      return true;
    }
    return false;
  });
}

}  // namespace

bool glob_part_matches(const std::string& part, const std::string& name) {
  return (part == "**" && is_partition_folder(name)) || fnmatch(part.c_str(), name.c_str(), FNM_PERIOD) == 0;
}

FoundFiles find_files(const Text& path, Lacking lacking) {
  FileSystem& file_system = file_system_of(path.value);
  const FileKind kind = file_system.kind_of(path.value);
  if (kind == FileKind::regular || kind == FileKind::stream) return {.paths = {path.value}};
  if (kind == FileKind::missing && !has_wildcard(path.value)) {
    // An object store has no empty folders.
    const bool is_empty_folder = path.value.ends_with('/') && has_scheme(path.value);
    if (lacking == Lacking::anything || (lacking == Lacking::files && is_empty_folder)) return {};
    throw not_found(path, fmt::format("there is no file {}", path.value), near_files(file_system, path.value));
  }
  FoundFiles found{.in_folder = kind == FileKind::folder};
  const std::string pattern = found.in_folder ? (std::filesystem::path(path.value) / "**").string() : path.value;
  const std::string fixed = pattern.substr(0, pattern.rfind('/', pattern.find_first_of("*?[")) + 1);
  found.folder = found.in_folder ? path.value : fixed.empty() ? "." : fixed;
  found.paths = file_system.glob(pattern);
  std::erase_if(found.paths, [&](const std::string& match) { return file_system.kind_of(match) == FileKind::folder; });
  std::ranges::sort(found.paths);
  found.paths.erase(std::ranges::unique(found.paths).begin(), found.paths.end());
  order_parts_by_number(found.paths);
  pass_over_private_folders(pattern, found);
  if (found.paths.empty() && lacking == Lacking::nothing) {
    const Error error = not_found(path, (found.in_folder ? "there is no file in " : "no file matches ") + path.value);
    throw found.set_aside.empty() ? error
                                  : error.with_hint("a folder that starts with _ is read only if the path names it");
  }
  return found;
}

}  // namespace treefold
