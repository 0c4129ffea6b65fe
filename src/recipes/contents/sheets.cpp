#include "formats/xlsx/table.h"
#include "recipes/contents/file_parts.h"

namespace treefold {
namespace {

// As a source would read it: without its title, its header and its empty rows.
void count_sheet(FilePart& part, std::shared_ptr<const Workbook> workbook, const Reading& reading, std::size_t bytes) {
  const CsvOptions options(reading.options, ',');
  SheetTable table(std::move(workbook), options, reading, 0);
  for (std::size_t read = 0; !table.has_ended() && read < bytes;) {
    const std::optional<SheetRows> rows = table.next(bytes - read);
    if (!rows) break;
    part.records += rows->rows.size();
    read += rows->memory();
  }
  part.is_all = table.has_ended();
  const CsvLayout& layout = table.layout();
  for (std::size_t i = 0; i < layout.columns.size() && part.fields.size() < kMostFieldsOfPart; ++i) {
    if (!layout.is_unnamed[i]) part.fields.push_back(layout.columns[i].name);
  }
}

}  // namespace

std::vector<FilePart> sheets_of(const InputFile& file, Context& context) {
  constexpr std::size_t kBytesOfAllSheets = std::size_t{16} << 20;
  const Workbook first(file, nullptr, context);
  if (first.sheet_names.size() == 1) return {};
  const Reading reading{.context = context,
                        .source = file.name(),
                        .options = {.form = Yaml::Form::map},
                        .files = {file},
                        .ordinals = {0}};
  std::vector<FilePart> parts;
  for (const std::string& name : first.sheet_names) {
    FilePart part{.label = name, .name = name, .options = {{"sheet", name}}};
    const Yaml option = yaml_scalar({.value = name});
    try {
      count_sheet(part, std::make_shared<const Workbook>(file, &option, context, &first), reading,
                  kBytesOfAllSheets / first.sheet_names.size());
    } catch (const Error& error) {
      if (error.fault() == Fault::interrupted) throw;
      if (error.diagnostics().front().code == "unknown-sheet") continue;  // a chart
      part.problem = error.what();
    }
    parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace treefold
