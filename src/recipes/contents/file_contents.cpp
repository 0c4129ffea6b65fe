#include "base/confinement.h"
#include "base/database_address.h"
#include "formats/format_choice.h"
#include "recipes/contents/file_parts.h"
#include "recipes/workbench/draft.h"

namespace treefold {
namespace {

// By its first bytes, since such files have any name.
bool is_sqlite_file(const std::string& path) {
  constexpr std::string_view kSignature = "SQLite format 3";
  std::string start(kSignature.size(), '\0');
  return file_system_of(path).open_file(path)->read_at(0, start) == start.size() && start == kSignature;
}

}  // namespace

FileContents Workbench::contents(const std::filesystem::path& folder, const std::string& file) {
  using enum FileContents::Parts;
  Context& context = *state_->context;
  const MemoryScope scope(context.memory);
  const std::string path = folder / file;
  check_confinement(path);
  if (file_system_of(path).kind_of(path) != FileKind::regular) return {};
  if (is_sqlite_file(path)) return {tables, tables_of(path, std::string(kSqlitePrefix) + file, context)};

  const Format* format = format_of_path(path);
  if (format == nullptr) return {};
  const InputFile input(file_system_of(path), path, choose_compression({}, path), InputFile::Passes::many, context);
  FileContents found;
  if (format->has_sheets) found = {sheets, sheets_of(input, context)};
  if (format->name == "xml") found = {elements, repeating_elements_of(input)};
  if (format->name == "json") found = {arrays, arrays_of(input)};
  return found.parts.size() > 1 ? found : FileContents();
}

}  // namespace treefold
