#include "formats/xlsx/xlsx.h"

namespace treefold {

Format xlsx_format() {
  return {.name = "xlsx",
          .extensions = {".xlsx", ".xlsm"},
          .source_options = {"sheet", "header", "columns", "skip_rows", "nulls", "decimal_mark"},
          .make_reader = make_xlsx_reader,
          .make_writer = [](const Writing& writing) -> std::unique_ptr<Writer> {
            throw mapping_error("unknown-format", writing.span, "xlsx can be read, but not written")
                .with_hint("for a spreadsheet, write a .csv file with `excel: true`");
          }};
}

}  // namespace treefold
