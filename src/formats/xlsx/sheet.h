// Streams the rows of one sheet, with each cell that is not empty as text.
#pragma once

#include "formats/csv/options.h"
#include "formats/xlsx/part.h"
#include "formats/xlsx/workbook.h"

namespace treefold {

struct SheetCell {
  enum class Form : std::uint8_t {
    text,  // also a boolean, a date and a duration, whose text says all
    number,
    time,
    timestamp,
    error,       // such as #DIV/0!
    uncomputed,  // a formula that was saved without its result
  };

  std::uint32_t column = 0;  // from 0
  Form form = Form::text;
  std::size_t begin = 0;
  std::size_t size = 0;
};

// Rows that have a cell.
struct SheetRows {
  struct Line {
    std::uint64_t number = 0;  // from 1
    std::size_t first_cell = 0;
    std::size_t end_cell = 0;
    std::uint64_t level = 0;  // in the sheet's outline, or else the indent of its first text that has one
  };

  [[nodiscard]] std::span<const SheetCell> cells_of(const Line& row) const {
    return {cells.data() + row.first_cell, cells.data() + row.end_cell};
  }
  [[nodiscard]] std::string_view text_of(const SheetCell& cell) const { return {text.data() + cell.begin, cell.size}; }
  [[nodiscard]] std::size_t memory() const { return text.size() + (cells.size() * sizeof(SheetCell)); }

  // These copy from other rows.
  void add_cell(const SheetCell& cell, std::string_view cell_text);
  void add_row(const SheetRows& from, const Line& row);

  std::vector<Line> rows;
  Vec<SheetCell> cells;
  Bytes text;
  std::size_t width = 0;
};

class Sheet final : public PartParser {
 public:
  // `workbook` must outlive the sheet. Numbers are written with the decimal mark, so that they are read as text is.
  Sheet(const Workbook& workbook, const CsvOptions& options, const Context& context);

  // Rows that take about `bytes`, and at least `least_rows` before the end.
  SheetRows next(std::size_t bytes, std::size_t least_rows = 1);

  // What has been passed so far.
  std::vector<std::uint64_t> totals_rows;  // whose cells were left out
  std::vector<CellRange> tall_merges;      // of several rows
  std::optional<std::uint64_t> first_formula_row;

 private:
  void on_start(std::string_view name, XmlAttributes attributes) override;
  void on_end(std::string_view name) override;
  void enter(std::size_t level);
  void start_row(XmlAttributes attributes);
  void start_cell(XmlAttributes attributes);
  void end_cell();
  bool leaves_out_cell();
  [[nodiscard]] CellStyle style() const;
  SheetCell::Form append_value(std::string_view stored);
  SheetCell::Form append_styled_number(std::string_view stored);
  [[nodiscard]] BadXml bad_cell(std::string_view complaint) const;

  const Workbook* workbook_;
  std::uint64_t skipped_rows_;
  char decimal_mark_;
  bool trims_;
  SheetRows rows_;
  std::size_t wanted_bytes_ = 0;
  std::size_t wanted_rows_ = 0;

  bool is_in_data_ = false;
  std::size_t level_ = 0;  // 1 in a row, and 2 in its cell
  SheetRows::Line row_;
  std::size_t row_begin_ = 0;
  std::uint32_t columns_ = 0;  // of the row so far, the open cell's too
  std::string cell_type_;
  std::size_t cell_style_ = 0;
  bool has_formula_ = false;
  bool has_value_ = false;
  bool has_inline_text_ = false;
};

}  // namespace treefold
