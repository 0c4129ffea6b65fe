#include "formats/source_files.h"

#include <algorithm>
#include <filesystem>

#include "base/errors.h"
#include "base/strings.h"
#include "formats/format_choice.h"
#include "storage/find_files.h"

namespace treefold {
namespace {

// A folder may hold notes beside its data, and markers such as _SUCCESS.
void keep_data_files(std::vector<std::string>& paths, const SourceSpec& spec, const Text& folder,
                     std::vector<Diagnostic>& warnings) {
  std::vector<std::string> others;
  std::erase_if(paths, [&](const std::string& path) {
    if (format_of_path(path) != nullptr) return false;
    if (std::filesystem::path(path).filename().string().starts_with('_')) return true;
    if (spec.options.find("format") != nullptr) return false;
    others.push_back(path);
    return true;
  });
  const std::string hint = "the option `format` reads every file in the folder";
  if (paths.empty()) {
    throw mapping_error("unknown-format", folder.span, fmt::format("no file in {} has a known format", folder.value))
        .with_hint(hint);
  }
  if (others.empty()) return;
  warnings.push_back(warning(
      "skipped-files", folder.span,
      fmt::format("{} of no known format, such as {}, left unread", counted(others.size(), "file"), others.front()),
      hint));
}

}  // namespace

SourceFiles find_source_files(const SourceSpec& spec) {
  SourceFiles files;
  if (spec.paths.empty())
    throw mapping_error("missing-key", spec.span, fmt::format("the source {} needs a path", spec.name));
  for (const Text& written : spec.paths) {
    FoundFiles found = find_files(written);
    if (found.in_folder) keep_data_files(found.paths, spec, written, files.warnings);
    for (std::string& path : found.paths) {
      const Format& format = choose_format(spec.options, path, written.span, "json");
      if (files.format != nullptr && files.format != &format) {
        throw mapping_error("mixed-formats", written.span,
                            fmt::format("the files of one source have one format, but {} is {} and {} is {}",
                                        files.paths.front(), files.format->name, path, format.name))
            .with_hint("pick the files of one format with a glob, or read all alike with the option `format`");
      }
      files.format = &format;
      files.paths.push_back(std::move(path));
    }
  }
  return files;
}

std::vector<std::string> distinguishing_names(const std::vector<std::string>& paths) {
  std::string_view shared = paths.front();
  for (const std::string& path : paths) shared = {shared.begin(), std::ranges::mismatch(shared, path).in1};
  const std::size_t folder_size = shared.rfind('/') + 1;
  std::vector<std::string> names;
  names.reserve(paths.size());
  for (const std::string& path : paths) names.push_back(path.substr(folder_size));
  return names;
}

}  // namespace treefold
