// A report must not take the place of anything that the run needs or makes.
#include "base/database_address.h"
#include "base/errors.h"
#include "base/memory_address.h"
#include "engine/outputs.h"
#include "storage/file_system.h"
#include "storage/find_files.h"
#include "treefold/report.h"

namespace treefold {
namespace {

// A glob or a folder stands for an earlier report only by accident, and leaves it out.
bool stands_for(const Text& path, const std::string& report) {
  const std::string file(without_sqlite_prefix(path.value));
  if (file == kStandardStream || is_database_address(file) || is_memory_address(file)) return false;
  if (has_scheme(file) != has_scheme(report)) return false;
  const std::string real = real_path(report);
  if (real_path(file) == real) return true;
  if (is_free_for_report(report)) return false;
  return std::ranges::count(find_files({file, path.span}).paths, real, real_path) != 0;
}

}  // namespace

bool is_free_for_report(const std::string& path) {
  return path == kStandardStream || is_empty_or_starts_with(path, kReportSignature);
}

void check_report_path(const Mapping& mapping) {
  const std::string& report = mapping.report;
  if (report.empty() || report == kStandardStream || file_system_of(report).kind_of(report) == FileKind::stream) return;
  const auto refuse = [&](const std::string& what) {
    throw mapping_error("bad-report", {}, fmt::format("the report would replace {}, which is {}", report, what))
        .with_hint("give --report a file of its own");
  };
  if (!mapping.name.empty() && real_path(mapping.name) == real_path(report)) refuse("the mapping");
  const MappingSyntax syntax = parse_mapping(mapping);
  for (const EndpointSyntax& source : syntax.sources) {
    if (source.error && !is_free_for_report(report)) throw Error(*source.error);
    const std::string& name = source.dataset.value;
    if (std::ranges::any_of(source.paths, [&](const Text& path) { return stands_for(path, report); })) {
      refuse("an input of the source " + name);
    }
    const Yaml* schema = source.options.find("schema");
    if (schema != nullptr && real_path(mapping.folder / schema->as_text().value) == real_path(report)) {
      refuse("the schema of " + name);
    }
    const Yaml* rejects = source.options.find("rejects");
    if (rejects != nullptr && real_path(rejects->as_text().value) == real_path(report))
      refuse("the rejects of " + name);
  }
  // The tables of a step may have any name, so in their folder only a file that is no report counts as one.
  const std::string folder = std::filesystem::path(report).parent_path() / "";
  const auto outputs = own_files_of(syntax, "", std::chrono::system_clock::now());
  if (outputs->has(report, is_free_for_report(report) ? std::optional(folder.empty() ? "." : folder) : std::nullopt))
    refuse("a target");
}

}  // namespace treefold
