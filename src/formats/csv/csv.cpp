#include "formats/csv/csv.h"

namespace treefold {
namespace {

Format delimited_format(std::string name, std::vector<std::string> extensions, std::optional<char> delimiter) {
  return {
      .name = std::move(name),
      .extensions = std::move(extensions),
      .is_text = true,
      .source_options = {"delimiter", "quote", "header", "columns", "skip_rows", "nulls", "decimal_mark"},
      .target_options = {"delimiter", "header", "excel", "append"},
      .make_reader = [delimiter](Reading& reading) { return make_csv_reader(reading, delimiter); },
      .make_writer = [delimiter](const Writing& writing) { return make_csv_writer(writing, delimiter.value_or(',')); }};
}

}  // namespace

Format csv_format() { return delimited_format("csv", {".csv"}, std::nullopt); }

Format tsv_format() { return delimited_format("tsv", {".tsv", ".tab"}, '\t'); }

}  // namespace treefold
