#include "engine/outputs.h"

#include "base/database_address.h"
#include "base/errors.h"
#include "base/strings.h"
#include "formats/target_path.h"
#include "storage/file_system.h"

namespace treefold {
namespace {

constexpr std::string_view kRejectsSignature = "{\"file\":";

constexpr std::string_view kStateSignature = "{\n\"treefold_state\"";

std::string real_address(const std::string& address) {
  return address.starts_with(kSqlitePrefix) ? real_path(address.substr(kSqlitePrefix.size())) : address;
}

}  // namespace

std::shared_ptr<const OwnFiles> own_files_of(const MappingSyntax& mapping, const std::string& report,
                                             std::chrono::system_clock::time_point run_start, Parts parts) {
  auto files = std::make_shared<OwnFiles>();
  const auto add = [&](const std::string& path, bool is_split, std::span<const std::string> partitions = {}) {
    if (path.empty() || path == kStandardStream) return;
    const std::string file(without_sqlite_prefix(path));
    files->add(TargetPath(file, run_start, is_split, partitions).pattern("table"));
  };
  const auto add_rejects = [&](const Yaml& options) {
    const std::string rejects = text_of(options, "rejects");
    if (rejects.empty()) return;
    files->add(rejects, std::string(kRejectsSignature));
    if (parts == Parts::of_every_target) add(plain_target_text(rejects), true);
  };
  for (const EndpointSyntax& target : mapping.targets) {
    if (target.error) continue;
    const std::vector<std::string> partitions = partition_names(target.options);
    const bool is_split = target.options.find("split_rows") != nullptr;
    add(target.paths.front().value, is_split, partitions);
    if (!is_split && parts == Parts::of_every_target) add(target.paths.front().value, true, partitions);
    add(text_of(target.options, "nest_mapping"), false);
    add_rejects(target.options);
  }
  for (const EndpointSyntax& source : mapping.sources) add_rejects(source.options);
  for (const YamlEntry& step : mapping.steps) add_rejects(step.value);
  if (mapping.state) files->add(mapping.state->value, std::string(kStateSignature));
  if (!report.empty()) files->add(report, std::string(kReportSignature));
  return files;
}

std::optional<Diagnostic> warn_if_read_too(const EndpointSyntax& source, const Text& path, const Yaml& options,
                                           const std::string& written) {
  const bool is_table = is_database_address(path.value);
  const std::string table = text_of(options, "table");
  const auto is_same = [&](const Text& read) {
    if (is_database_address(read.value) != is_table) return false;
    if (!is_table) return real_path(read.value) == real_path(written);
    return real_address(read.value) == real_address(path.value) &&
           equal_ignoring_case(text_of(source.options, "table"), table);
  };
  if (std::ranges::none_of(source.paths, is_same)) return std::nullopt;
  return warning("target-is-source", path.span,
                 fmt::format("{} is written, and is also the source {}", is_table ? "the table " + table : written,
                             source.dataset.value),
                 "the next run will read this one's result; write to another place, or allow this warning");
}

}  // namespace treefold
