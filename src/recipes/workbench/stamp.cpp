#include "recipes/workbench/stamp.h"

#include "base/database_address.h"
#include "storage/file_system.h"
#include "storage/find_files.h"

namespace treefold {
namespace {

std::string stamp_of_file(const std::string& file) {
  std::error_code unknown;
  return fmt::format("{} {} {}\n", file, std::filesystem::file_size(file, unknown),
                     std::filesystem::last_write_time(file, unknown).time_since_epoch().count());
}

// SQLite may keep the latest rows in a log. A mere reader makes an empty one, which therefore does not count.
std::string stamp_of_log(const std::string& database) {
  const std::string log = database + "-wal";
  std::error_code missing;
  return std::filesystem::file_size(log, missing) == 0 || missing ? "" : stamp_of_file(log);
}

std::string stamp_of_path(Text path) {
  path.value = std::string(without_sqlite_prefix(path.value));
  if (is_database_address(path.value)) return "";
  std::string stamp;
  for (const std::string& file : find_files(path).paths) {
    if (file_system_of(file).kind_of(file) == FileKind::stream) {
      throw mapping_error("bad-path", path.span, "a stream can be read only once, and so has no preview")
          .with_hint("design with a file, and give the stream to `treefold run --source`");
    }
    stamp += stamp_of_file(file) + stamp_of_log(file);
  }
  return stamp;
}

std::string stamp_of_schema(const Yaml& options, const std::filesystem::path& folder) {
  const Yaml* schema = options.find("schema");
  return schema == nullptr ? "" : stamp_of_path({folder / schema->as_text().value, schema->span()});
}

}  // namespace

std::string stamp_of(const EndpointSyntax& source, const std::filesystem::path& folder) {
  std::string stamp;
  for (const Text& path : source.paths) stamp += stamp_of_path(path);
  return stamp + stamp_of_schema(source.options, folder);
}

std::string stamp_of(const MappingSyntax& mapping, const std::filesystem::path& folder) {
  std::string stamp;
  const auto add = [&](const auto& part) {
    try {
      stamp += part();
    } catch (const Error& error) {
      stamp += error.what();
    }
  };
  for (const EndpointSyntax& source : mapping.sources) add([&] { return stamp_of(source, folder); });
  for (const YamlEntry& step : mapping.steps) add([&] { return stamp_of_schema(step.value, folder); });
  // Parsing has put the folder before a target's schema.
  for (const EndpointSyntax& target : mapping.targets) add([&] { return stamp_of_schema(target.options, {}); });
  return fmt::format("{:x}", std::hash<std::string>()(stamp));
}

}  // namespace treefold
