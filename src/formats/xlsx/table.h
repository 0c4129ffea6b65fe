// A sheet as a table. Its title and its header are found, and its columns named, as in CSV.
#pragma once

#include "formats/csv/layout.h"
#include "formats/xlsx/sheet.h"

namespace treefold {

class SheetTable {
 public:
  // Warns of what it had to guess. `options` must outlive the table.
  SheetTable(std::shared_ptr<const Workbook> workbook, const CsvOptions& options, const Reading& reading,
             std::size_t file);

  // Rows of data that take about `bytes`. Nothing at the end.
  std::optional<SheetRows> next(std::size_t bytes);
  [[nodiscard]] bool has_ended() const { return !head_ && sheet_.has_ended(); }
  // It has a column for each cell so far, from A on, and counts the rows skipped so far.
  [[nodiscard]] const CsvLayout& layout() const { return layout_; }

 private:
  void read_head(const CsvOptions& options, const Reading& reading);
  void pass_row(std::uint64_t number);
  void widen(std::size_t width);

  std::shared_ptr<const Workbook> workbook_;
  Sheet sheet_;
  std::optional<SheetRows> head_;
  std::vector<std::string> names_;  // as they are written
  CsvLayout layout_;
  std::uint64_t last_row_;
};

}  // namespace treefold
