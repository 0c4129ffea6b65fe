#include "formats/xlsx/table.h"

#include "base/strings.h"
#include "formats/csv/sniffer.h"

namespace treefold {
namespace {

constexpr std::size_t kHeadRows = 200;

// The rows as the CSV that a spreadsheet would save, from the first column that has a cell. Each cell stands only for
// whether it is a number, and each gap for one empty row.
std::string sketch_as_csv(const SheetRows& head) {
  std::size_t first_column = head.width;
  for (const SheetCell& cell : head.cells) first_column = std::min<std::size_t>(first_column, cell.column);
  std::string text;
  for (std::size_t row = 0; row < head.rows.size(); ++row) {
    if (row != 0 && head.rows[row].number != head.rows[row - 1].number + 1) text += '\n';
    std::size_t column = first_column;
    for (const SheetCell& cell : head.cells_of(head.rows[row])) {
      text.append(cell.column - std::exchange(column, cell.column), ',');
      text += cell.form == SheetCell::Form::text ? 'a' : '1';
    }
    text.append(head.width - 1 - column, ',') += '\n';
  }
  return text;
}

}  // namespace

SheetTable::SheetTable(std::shared_ptr<const Workbook> workbook, const CsvOptions& options, const Reading& reading,
                       std::size_t file)
    : workbook_(std::move(workbook)),
      sheet_(*workbook_, options.skip_rows.value_or(0), options.decimal_mark.value_or('.'), reading.context),
      head_(sheet_.next(0, kHeadRows)),
      names_(options.columns),
      layout_{.first_ordinal = reading.ordinals[file], .title_rows = options.skip_rows.value_or(0)},
      last_row_(layout_.title_rows) {
  if (options.header && !head_->rows.empty()) read_head(options, reading);
  widen(names_.size());
}

void SheetTable::read_head(const CsvOptions& options, const Reading& reading) {
  std::vector<SheetRows::Line>& rows = head_->rows;
  const TableStart start = sniff_table(sketch_as_csv(*head_), true, options).value_or(TableStart());
  for (std::size_t row = 0; row <= start.title_rows; ++row) pass_row(rows[row].number);
  layout_.title_rows += start.title_rows;
  const std::span<const SheetCell> header = head_->cells_of(rows[start.title_rows]);
  if (options.columns.empty()) {
    layout_.header_line = last_row_;
    names_.resize(header.back().column + 1);
    for (const SheetCell& cell : header) names_[cell.column] = trim(head_->text_of(cell));
  }
  const std::string_view first_name = head_->text_of(header.front());
  for (Diagnostic& doubt : header_doubts(start, first_name, reading)) {
    reading.context.warn(std::move(doubt), 0, layout_.first_ordinal + last_row_);
  }
  rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(start.title_rows) + 1);
}

std::optional<SheetRows> SheetTable::next(std::size_t bytes) {
  while (!has_ended()) {
    SheetRows rows = head_ ? *std::exchange(head_, std::nullopt) : sheet_.next(bytes);
    if (rows.rows.empty()) continue;
    for (const SheetRows::Line& row : rows.rows) pass_row(row.number);
    if (rows.width > names_.size()) widen(rows.width);
    return rows;
  }
  return std::nullopt;
}

void SheetTable::pass_row(std::uint64_t number) { layout_.empty_rows += number - std::exchange(last_row_, number) - 1; }

void SheetTable::widen(std::size_t width) {
  names_.resize(width);
  layout_.columns.clear();
  layout_.is_unnamed.clear();
  name_columns(layout_, names_, true);
}

}  // namespace treefold
