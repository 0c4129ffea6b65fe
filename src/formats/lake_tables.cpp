#include "formats/lake_tables.h"

#include <filesystem>

#include "base/database_address.h"
#include "base/errors.h"
#include "storage/compression.h"
#include "storage/file_system.h"

namespace treefold {
namespace {

namespace fs = std::filesystem;

struct LakeTable {
  std::string_view kind;
  fs::path root;
};

bool is_table_data(const std::string& path) {
  const std::string extension = extensions_of(path).format;
  return (extension == ".parquet" || extension == ".orc" || extension == ".avro") &&
         fs::path(path).parent_path().filename() != "metadata";
}

std::optional<LakeTable> table_around(const std::string& file) {
  FileSystem& files = file_system_of(file);
  fs::path folder = (has_scheme(file) ? fs::path(file) : fs::absolute(file)).parent_path();
  while (is_partition_folder(folder.filename().native())) folder = folder.parent_path();
  try {
    if (files.kind_of(folder / "_delta_log") == FileKind::folder) return LakeTable{"Delta", folder};
    if (folder.filename() == "data" && !files.glob(folder.parent_path() / "metadata" / "*.metadata.json").empty()) {
      return LakeTable{"Iceberg", folder.parent_path()};
    }
  } catch (const Error&) {
    return std::nullopt;  // the rights to the files need not reach to the folders around them
  }
  return std::nullopt;
}

}  // namespace

std::optional<Diagnostic> find_lake_table(FoundFiles& found, const Span& span) {
  // In an object store each look is a request, so only the two ends of the list are tried.
  const auto first = std::ranges::find_if(found.paths, is_table_data);
  if (first == found.paths.end()) return std::nullopt;
  const std::string& last = *std::find_if(found.paths.rbegin(), found.paths.rend(), is_table_data);
  std::optional<LakeTable> table = table_around(*first);
  if (!table && fs::path(last).parent_path() != fs::path(*first).parent_path()) table = table_around(last);
  if (!table) return std::nullopt;
  if (found.in_folder && table->kind == "Iceberg") {
    std::erase_if(found.paths, [](const fs::path& path) { return path.parent_path().filename() == "metadata"; });
  }
  return warning(
      "table-files", span,
      fmt::format("{} is {} {} table, whose files are read without its log: rows that were deleted or "
                  "updated may still be among them",
                  table->root.filename().string(), table->kind == "Delta" ? "a" : "an", table->kind),
      "export the table to plain Parquet first, or in Python or Spark pass the table's DataFrame as the source");
}

}  // namespace treefold
