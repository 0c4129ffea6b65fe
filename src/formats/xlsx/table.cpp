#include "formats/xlsx/table.h"

#include "base/strings.h"
#include "formats/csv/sniffer.h"
#include "formats/text/cell_facts.h"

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
      options_(&options),
      sheet_(*workbook_, options, reading.context),
      head_(sheet_.next(0, kHeadRows)),
      names_(options.columns),
      layout_{.first_ordinal = reading.ordinals[file], .title_rows = options.skip_rows.value_or(0)},
      last_row_(layout_.title_rows),
      level_column_(reading.options.find("level_column")) {
  if (options.header && !head_->rows.empty()) read_head(reading);
  if (level_column_ != nullptr) {
    const std::string& name = level_column_->as_text().value;
    if (find_name(names_, name)) throw taken_column_error(reading, "level_column");
    names_.insert(names_.begin(), name);
  }
  widen(names_.size());
  for (const std::size_t column : filled_columns(layout_, options)) fillers_[column];
}

void SheetTable::read_head(const Reading& reading) {
  std::vector<SheetRows::Line>& rows = head_->rows;
  const TableStart start = sniff_table(sketch_as_csv(*head_), true, *options_).value_or(TableStart());
  const std::size_t end = std::min(start.title_rows + options_->header_rows, rows.size());
  std::vector<std::vector<std::string>> header;
  for (std::size_t row = 0; row < end; ++row) {
    pass_row(rows[row].number);
    if (row < start.title_rows) continue;
    const std::span<const SheetCell> cells = head_->cells_of(rows[row]);
    std::vector<std::string>& names = header.emplace_back(cells.back().column + 1);
    for (const SheetCell& cell : cells) names[cell.column] = trim(head_->text_of(cell));
  }
  layout_.title_rows += start.title_rows;
  const std::vector<std::string> names = join_header_rows(header);
  if (options_->columns.empty()) {
    layout_.header_line = last_row_;
    names_ = names;
  }
  for (Diagnostic& doubt : header_doubts(start, names, reading)) {
    reading.context.warn(std::move(doubt), 0, layout_.first_ordinal + last_row_);
  }
  rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(end));
}

std::optional<SheetRows> SheetTable::next(std::size_t bytes) {
  while (!has_ended()) {
    SheetRows rows = head_ ? *std::exchange(head_, std::nullopt) : sheet_.next(bytes);
    for (const SheetRows::Line& row : rows.rows) pass_row(row.number);
    if (options_->skip_footer.value_or(0) != 0) rows = without_footer(rows);
    if (rows.rows.empty()) continue;
    last_record_ = {};
    last_record_.add_row(rows, rows.rows.back());
    if (level_column_ != nullptr) rows = with_levels(rows);
    if (!fillers_.empty()) rows = filled_down(rows);
    if (rows.width > names_.size()) widen(rows.width);
    return rows;
  }
  return std::nullopt;
}

SheetRows SheetTable::without_footer(const SheetRows& rows) {
  const SheetRows earlier = std::exchange(held_, {});
  SheetRows records;
  std::size_t left = earlier.rows.size() + rows.rows.size();
  for (const SheetRows* part : {&earlier, &rows}) {
    for (const SheetRows::Line& row : part->rows)
      (left-- > options_->skip_footer ? records : held_).add_row(*part, row);
  }
  return records;
}

SheetRows SheetTable::with_levels(const SheetRows& rows) {
  SheetRows shifted;
  for (const SheetRows::Line& row : rows.rows) {
    const std::size_t first = shifted.cells.size();
    shifted.add_cell({.form = SheetCell::Form::number}, std::to_string(row.level));
    for (const SheetCell& cell : rows.cells_of(row)) shifted.add_cell({cell.column + 1, cell.form}, rows.text_of(cell));
    shifted.rows.push_back({row.number, first, shifted.cells.size()});
  }
  return shifted;
}

SheetRows SheetTable::filled_down(const SheetRows& rows) {
  SheetRows filled;
  for (const SheetRows::Line& row : rows.rows) {
    const std::size_t first = filled.cells.size();
    for (const SheetCell& cell : rows.cells_of(row)) {
      const auto filler = fillers_.find(cell.column);
      if (filler == fillers_.end()) {
        filled.add_cell(cell, rows.text_of(cell));
      } else {
        filler->second = Filler{cell, std::string(rows.text_of(cell))};
      }
    }
    for (const auto& [column, filler] : fillers_) {
      if (filler) filled.add_cell(filler->cell, filler->text);
    }
    std::ranges::sort(std::span(filled.cells).subspan(first), {}, &SheetCell::column);
    filled.rows.push_back({row.number, first, filled.cells.size()});
  }
  return filled;
}

void SheetTable::warn_of_doubts(const Reading& reading) const {
  const auto warn = [&](Diagnostic doubt, std::uint64_t row) {
    reading.context.warn(std::move(doubt), 0, layout_.first_ordinal + row);
  };
  std::vector<std::string_view> last_cells;
  for (const SheetCell& cell : last_record_.cells) last_cells.push_back(last_record_.text_of(cell));
  if (!options_->skip_footer && looks_like_totals(last_cells)) {
    warn(totals_warning(reading.span), last_record_.rows.front().number);
  }
  if (workbook_->has_stale_results && sheet_.first_formula_row) {
    warn(
        warning("uncomputed-formula", reading.span,
                "the workbook asks for its formulas to be computed when it is opened, so the results that are read may "
                "be placeholders, such as 0",
                "open it in a spreadsheet, and save it again"),
        *sheet_.first_formula_row);
  }
  const std::uint64_t above_records = std::max(layout_.header_line, layout_.title_rows);
  for (const CellRange& merged : sheet_.tall_merges) {
    const std::size_t column = merged.first_column + (level_column_ != nullptr ? 1 : 0);
    if (merged.first_row <= above_records || column >= layout_.columns.size() || fillers_.contains(column)) continue;
    const std::string& name = layout_.columns[column].name;
    warn(warning(
             "merged-cells", reading.span,
             fmt::format("the column {} has cells that are merged over several rows, and is null in all but the first",
                         excerpt(name)),
             fmt::format("to repeat the value, set the option `fill_down`: [{}]", spell_yaml(name))),
         merged.first_row);
  }
}

void SheetTable::pass_row(std::uint64_t number) {
  const std::uint64_t previous = std::exchange(last_row_, number);
  const auto is_between = [&](std::uint64_t row) { return row > previous && row < number; };
  layout_.empty_rows += number - previous - 1 - std::ranges::count_if(sheet_.totals_rows, is_between);
}

void SheetTable::widen(std::size_t width) {
  names_.resize(width);
  layout_.columns.clear();
  layout_.is_unnamed.clear();
  name_columns(layout_, names_, true);
}

}  // namespace treefold
