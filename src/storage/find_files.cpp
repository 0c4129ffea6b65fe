#include "storage/find_files.h"

#include <algorithm>
#include <filesystem>

#include "base/errors.h"
#include "base/strings.h"
#include "storage/file_system.h"

namespace treefold {
namespace {

Error not_found(const Text& path, std::string message, std::vector<std::string> candidates = {}) {
  return {Fault::resource,
          {Diagnostic{.code = "no-file",
                      .message = std::move(message),
                      .span = path.span.place(),
                      .candidates = std::move(candidates)}}};
}

std::vector<std::string> near_files(FileSystem& file_system, const std::filesystem::path& path) {
  std::vector<std::string> names;
  for (const std::filesystem::path other : file_system.glob(path.parent_path() / "*")) {
    names.push_back(other.filename());
  }
  std::ranges::sort(names);
  return nearest_names(path.filename().string(), names);
}

}  // namespace

FoundFiles find_files(const Text& path) {
  FileSystem& file_system = file_system_of(path.value);
  const FileKind kind = file_system.kind_of(path.value);
  if (kind == FileKind::regular || kind == FileKind::stream) return {.paths = {path.value}};
  if (kind == FileKind::missing && !has_wildcard(path.value)) {
    throw not_found(path, fmt::format("there is no file {}", path.value), near_files(file_system, path.value));
  }
  FoundFiles found{.in_folder = kind == FileKind::folder};
  found.paths = file_system.glob(found.in_folder ? (std::filesystem::path(path.value) / "**").string() : path.value);
  std::erase_if(found.paths, [&](const std::string& match) { return file_system.kind_of(match) == FileKind::folder; });
  if (found.paths.empty()) {
    throw not_found(path, (found.in_folder ? "there is no file in " : "no file matches ") + path.value);
  }
  std::ranges::sort(found.paths);
  found.paths.erase(std::ranges::unique(found.paths).begin(), found.paths.end());
  return found;
}

}  // namespace treefold
