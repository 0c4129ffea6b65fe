#include "formats/source_files.h"

#include <algorithm>
#include <filesystem>

#include "base/errors.h"
#include "base/strings.h"
#include "formats/format_choice.h"
#include "formats/lake_tables.h"
#include "formats/state.h"
#include "storage/find_files.h"

namespace treefold {
namespace {

bool takes_only_new(const SourceSpec& spec) { return spec.options.flag("only_new"); }

bool may_be_empty(const SourceSpec& spec) { return spec.options.flag("allow_empty") || takes_only_new(spec); }

class EmptyReader final : public Reader {
 public:
  Inference infer(Extent /*extent*/) override { return {.type = as_inferred(struct_type({}))}; }
  std::unique_ptr<Scan> scan(std::size_t /*file*/, const TypePtr& /*type*/, const Usage& /*usage*/) override {
    throw std::logic_error("there is no file to scan");
  }
  [[nodiscard]] DataPlace locate(std::size_t /*file*/, std::uint64_t /*position*/) const override { return {}; }
};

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
  if (paths.empty() && !may_be_empty(spec)) {
    throw mapping_error("unknown-format", folder.span, fmt::format("no file in {} has a known format", folder.value))
        .with_hint(hint);
  }
  if (others.empty()) return;
  warnings.push_back(warning(
      "skipped-files", folder.span,
      fmt::format("{} of no known format, such as {}, left unread", counted(others.size(), "file"), others.front()),
      hint));
}

void leave_out_own_files(FoundFiles& found, const SourceSpec& spec, const Text& written, SourceFiles& files) {
  std::erase_if(found.paths, [&](const std::string& path) {
    if (!spec.own_files->has(path, found.folder)) return false;
    files.own_files.push_back(path);
    return true;
  });
  if (!found.paths.empty() || may_be_empty(spec)) return;
  throw resource_error(
      "no-file",
      fmt::format("{} stands for no file but {}, which this run writes", written.value, files.own_files.back()),
      written.span)
      .with_hint("write to another folder; to replace an input, name it without a wildcard");
}

FoundFiles find_data_files(const Text& written, const SourceSpec& spec, SourceFiles& files) {
  // A folder that is not there is more likely a slip than a quiet night.
  const bool may_be_missing = spec.options.flag("allow_empty");
  FoundFiles found = find_files(written, may_be_missing       ? Lacking::anything
                                         : may_be_empty(spec) ? Lacking::files
                                                              : Lacking::nothing);
  if (spec.own_files && !found.folder.empty()) leave_out_own_files(found, spec, written, files);
  std::erase_if(found.set_aside, [&](const std::string& path) {
    return found.in_folder && spec.options.find("format") == nullptr && format_of_path(path) == nullptr;
  });
  if (!found.set_aside.empty()) {
    files.warnings.push_back(warning("skipped-files", written.span,
                                     fmt::format("{} in folders that start with _, such as {}, left unread",
                                                 counted(found.set_aside.size(), "file"), found.set_aside.front()),
                                     "to read such a folder, add it to the source's list of paths"));
  }
  if (auto table = find_lake_table(found, written.span)) files.warnings.push_back(std::move(*table));
  if (found.in_folder) keep_data_files(found.paths, spec, written, files.warnings);
  return found;
}

std::string shared_folder_of(const std::vector<std::string>& paths) {
  std::string_view shared = paths.empty() ? std::string_view() : paths.front();
  for (const std::string& path : paths) shared = {shared.begin(), std::ranges::mismatch(shared, path).in1};
  return std::string(shared.substr(0, shared.rfind('/') + 1));
}

void leave_out_known_files(const SourceSpec& spec, SourceFiles& files) {
  files.known_files = std::erase_if(files.paths, [&](const std::string& path) {
    if (file_system_of(path).kind_of(path) == FileKind::stream) {
      throw mapping_error("bad-option", spec.options.find("only_new")->span(),
                          "`only_new` needs files, and not a pipe");
    }
    const RunState::File seen = spec.state->look_at(spec.name, path);
    if (seen == RunState::File::changed) files.changed.push_back(path);
    return seen == RunState::File::known;
  });
}

// Without a file, only the options and the paths can tell.
const Format& likeliest_format(const SourceSpec& spec) {
  const Format* named = format_of_path(spec.paths.front().value);
  if (named != nullptr || spec.options.find("format") != nullptr)
    return choose_format(spec.options, spec.paths.front().value, {}, "json");
  const Yaml* schema = spec.options.find("schema");
  const bool is_xml = schema != nullptr && schema->as_text().value.ends_with(".xsd");
  return *format_of_path(is_xml ? "a.xml" : "a.json");
}

}  // namespace

std::unique_ptr<Reader> make_empty_reader() { return std::make_unique<EmptyReader>(); }

SourceFiles find_source_files(const SourceSpec& spec) {
  SourceFiles files;
  if (spec.paths.empty())
    throw mapping_error("missing-key", spec.span, fmt::format("the source {} needs a path", spec.name));
  for (const Text& written : spec.paths) {
    FoundFiles found = find_data_files(written, spec, files);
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
  if (files.format == nullptr) {
    files.format = &likeliest_format(spec);
  } else {
    check_options(spec.options, *files.format, Direction::source, "the source " + spec.name);
  }
  files.shared_folder = shared_folder_of(files.paths);
  if (spec.state != nullptr && takes_only_new(spec)) leave_out_known_files(spec, files);
  return files;
}

}  // namespace treefold
