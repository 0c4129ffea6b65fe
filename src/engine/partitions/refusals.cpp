#include "engine/partitions/refusals.h"

#include "base/database_address.h"
#include "base/memory_address.h"
#include "storage/file_system.h"

namespace treefold::partitions {
namespace {

Error refusal(const Span& span, std::string_view what, std::string hint) {
  return mapping_error("not-on-spark", span, fmt::format("a run on Spark cannot {}", what)).with_hint(std::move(hint));
}

bool is_pipe(const std::string& path) {
  return !has_scheme(path) && file_system_of(path).kind_of(path) == FileKind::stream;
}

// Part files are published by renaming them.
void check_written(const Text& path) {
  if (is_database_address(path.value) || !is_pipe(path.value)) return;
  throw refusal(path.span, "write to standard output, a pipe or a device",
                "write to a folder that all machines share, or to an object store");
}

void check_target(const EndpointSyntax& target) {
  check_written(target.paths.front());
  if (const Yaml* rejects = target.options.find("rejects")) check_written(rejects->as_text());
  if (target.options.flag("append")) {
    throw refusal(target.options.find("append")->span(), "append to a file",
                  "write new files in each run, with ${date} and ${time} in the path");
  }
  if (const Yaml* option = target.options.find("nest_mapping")) {
    throw refusal(option->span(), "write a `nest_mapping`", "leave it out; `treefold nest` finds the links again");
  }
}

void check_source(const EndpointSyntax& source) {
  for (const Text& path : source.paths) {
    if (!is_database_address(path.value) && is_pipe(path.value)) {
      throw refusal(path.span, "read standard input, a pipe or a device",
                    "save it in a file that all machines can read");
    }
    if (!is_memory_address(path.value)) continue;
    for (const char* key : {"rejects", "file_column"}) {
      if (const Yaml* option = source.options.find(key)) {
        throw refusal(option->span(), fmt::format("use `{}` with a DataFrame", key), "leave it out, or read the files");
      }
    }
  }
  if (const Yaml* rejects = source.options.find("rejects")) check_written(rejects->as_text());
}

}  // namespace

void refuse_undividable(const MappingSyntax& mapping, const Settings& settings) {
  ErrorList errors;
  if (settings.limit)
    errors.add(refusal({}, "stop at --limit", "try the mapping on one machine, or give a step a `limit`"));
  if (mapping.state)
    errors.add(
        refusal(mapping.state->span, "keep a `state`", "name the day's files with a param, or run on one machine"));
  for (const YamlEntry& step : mapping.steps) {
    if (const Yaml* rejects = step.value.find("rejects")) errors.attempt([&] { check_written(rejects->as_text()); });
  }
  for (const EndpointSyntax& source : mapping.sources) {
    if (!source.error) errors.attempt([&] { check_source(source); });
  }
  for (const EndpointSyntax& target : mapping.targets) {
    if (!target.error) errors.attempt([&] { check_target(target); });
  }
  errors.raise();
}

}  // namespace treefold::partitions
