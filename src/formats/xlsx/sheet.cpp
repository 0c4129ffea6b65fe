#include "formats/xlsx/sheet.h"

#include "base/limits.h"
#include "base/strings.h"
#include "values/calendar.h"

namespace treefold {
namespace {

using Form = SheetCell::Form;

}  // namespace

void SheetRows::add_cell(const SheetCell& cell, std::string_view cell_text) {
  cells.push_back({cell.column, cell.form, text.size(), cell_text.size()});
  append(text, cell_text);
  width = std::max<std::size_t>(width, cell.column + 1);
}

void SheetRows::add_row(const SheetRows& from, const Line& row) {
  const std::size_t first = cells.size();
  for (const SheetCell& cell : from.cells_of(row)) add_cell(cell, from.text_of(cell));
  rows.push_back({row.number, first, cells.size(), row.level});
}

Sheet::Sheet(const Workbook& workbook, const CsvOptions& options, const Context& context)
    : PartParser(workbook.archive, workbook.sheet_part, context),
      workbook_(&workbook),
      skipped_rows_(options.skip_rows.value_or(0)),
      decimal_mark_(options.decimal_mark.value_or('.')),
      trims_(options.trim.value_or(false)) {}

SheetRows Sheet::next(std::size_t bytes, std::size_t least_rows) {
  wanted_bytes_ = bytes;
  wanted_rows_ = least_rows;
  parse();
  return std::exchange(rows_, {});
}

void Sheet::on_start(std::string_view name, XmlAttributes attributes) {
  name = local_name(name);
  is_in_data_ |= name == "sheetData";
  if (!is_in_data_) {
    const char* reference = name == "mergeCell" ? find_attribute(attributes, "ref") : nullptr;
    if (reference == nullptr) return;
    if (const CellRange merged(reference); merged.first_row < merged.last_row) tall_merges.push_back(merged);
    return;
  }
  if (name == "c") return start_cell(attributes);
  if (name == "row") return start_row(attributes);
  has_formula_ |= name == "f";
  has_value_ |= name == "v" || name == "is";
  // A cell may have both an inline text and a stored value. The text is what it shows.
  if (name == "is" && !std::exchange(has_inline_text_, true)) take_text();
  if (name != "v" || !has_inline_text_) start_in_string(name);
}

void Sheet::on_end(std::string_view name) {
  if (!is_in_data_) return;
  name = local_name(name);
  end_in_string(name);
  is_in_data_ = name != "sheetData" || level_ != 0;
  if ((name == "c" || name == "row") && level_ != 0) --level_;
  if (name == "c" && !leaves_out_cell()) return end_cell();
  if (name == "c") take_text();
  if (name != "row" || rows_.cells.size() == row_.first_cell) return;
  row_.end_cell = rows_.cells.size();
  rows_.rows.push_back(row_);
  if (rows_.memory() >= wanted_bytes_ && rows_.rows.size() >= wanted_rows_) pause();
}

void Sheet::enter(std::size_t level) {
  if (++level_ == level) return;
  throw BadXml("bad-xlsx", fmt::format("a row or a cell is out of its place near row {}", row_.number));
}

void Sheet::start_row(XmlAttributes attributes) {
  enter(1);
  const char* stated = find_attribute(attributes, "r");
  const std::uint64_t number = stated != nullptr ? parse_count(stated).value_or(0) : row_.number + 1;
  if (number <= row_.number) throw BadXml("bad-xlsx", fmt::format("the row after {} is out of order", row_.number));
  row_ = {.number = number, .first_cell = rows_.cells.size()};
  if (const char* level = find_attribute(attributes, "outlineLevel")) row_.level = parse_count(level).value_or(0);
  row_begin_ = rows_.text.size();
  columns_ = 0;
}

void Sheet::start_cell(XmlAttributes attributes) {
  enter(2);
  const char* reference = find_attribute(attributes, "r");
  const std::uint32_t number = reference != nullptr ? column_number(reference) : columns_ + 1;
  if (number <= columns_) throw BadXml("bad-xlsx", fmt::format("a cell of row {} is out of order", row_.number));
  if (number > kMostSheetColumns) {
    throw BadXml("bad-xlsx", fmt::format("row {} is over a sheet's limit of {}", row_.number,
                                         counted(kMostSheetColumns, "column")));
  }
  columns_ = number;
  const char* type = find_attribute(attributes, "t");
  const char* style = find_attribute(attributes, "s");
  cell_type_ = type != nullptr ? type : "n";
  cell_style_ = style != nullptr ? parse_count(style).value_or(0) : 0;
  has_formula_ = false;
  has_value_ = false;
  has_inline_text_ = false;
}

bool Sheet::leaves_out_cell() {
  if (row_.number <= skipped_rows_) return true;
  const bool is_total = std::ranges::any_of(workbook_->totals, [&](const CellRange& range) {
    return row_.number >= range.first_row && row_.number <= range.last_row && columns_ > range.first_column &&
           columns_ <= range.last_column + 1;
  });
  if (is_total && (totals_rows.empty() || totals_rows.back() != row_.number)) totals_rows.push_back(row_.number);
  return is_total;
}

CellStyle Sheet::style() const {
  return cell_style_ < workbook_->styles.size() ? workbook_->styles[cell_style_] : CellStyle();
}

void Sheet::end_cell() {
  const std::string_view stored = take_text();
  SheetCell cell{.column = columns_ - 1, .begin = rows_.text.size()};
  if (!stored.empty()) {
    if (has_inline_text_) cell_type_ = "inlineStr";
    if (has_formula_ && !first_formula_row) first_formula_row = row_.number;
    cell.form = append_value(stored);
  } else if (has_formula_ && (!has_value_ || cell_type_ == "n")) {
    cell.form = Form::uncomputed;
  }
  cell.size = rows_.text.size() - cell.begin;
  // That is how Treefold writes an empty text.
  if (cell.size == 0 && cell.form != Form::uncomputed && !(has_inline_text_ && style().is_marked_as_text)) return;
  if (rows_.text.size() - row_begin_ > kMaxRecordBytes) {
    throw bad_cell(fmt::format("takes its row over the limit of {} GiB", kMaxRecordBytes >> 30U));
  }
  if (row_.level == 0 && cell.form == Form::text) row_.level = style().indent;
  rows_.cells.push_back(cell);
  rows_.width = std::max<std::size_t>(rows_.width, columns_);
}

Form Sheet::append_value(std::string_view stored) {
  if (cell_type_ == "n") return append_styled_number(stored);
  Form form = Form::text;
  if (cell_type_ == "s") {
    const std::size_t index = parse_count(trim(stored)).value_or(workbook_->shared_strings.size);
    if (index >= workbook_->shared_strings.size) throw bad_cell("refers to a shared text that is not there");
    stored = workbook_->shared_strings.text(index);
  } else if (cell_type_ == "b") {
    if (stored == "1" || stored == "0") stored = stored == "1" ? "true" : "false";
  } else if (cell_type_ == "e") {
    form = Form::error;
  } else if (cell_type_ == "d") {
    const auto parsed = parse_iso_moment(stored);
    const bool shows_date = style().number == NumberStyle::date;
    if (parsed && !parsed->has_offset && !parse_date(stored)) form = parsed->has_date ? Form::timestamp : Form::time;
    if (form == Form::timestamp && shows_date && parsed->moment.nanos == 0) {
      form = Form::text;
      stored = stored.substr(0, stored.find_first_of("T "));
    }
  } else if (cell_type_ != "str" && cell_type_ != "inlineStr") {
    throw bad_cell("has the unknown type " + excerpt(cell_type_));
  }
  append(rows_.text, trims_ ? trim(stored) : stored);
  return form;
}

Form Sheet::append_styled_number(std::string_view stored) {
  const std::size_t begin = rows_.text.size();
  const std::size_t least_digits = style().padded_digits;
  const auto style = append_number(rows_.text, stored, this->style().number, workbook_->counts_from_1904);
  if (!style) throw bad_cell(fmt::format("should hold a number, but has {}", excerpt(stored)));
  if (style == NumberStyle::time) return Form::time;
  if (style == NumberStyle::timestamp) return Form::timestamp;
  if (style != NumberStyle::number) return Form::text;
  if (const std::string_view digits = view(rows_.text).substr(begin);
      digits.size() < least_digits && std::ranges::all_of(digits, is_digit)) {
    const std::string code = fmt::format("{:0>{}}", digits, least_digits);
    rows_.text.resize(begin);
    append(rows_.text, code);
    return Form::text;
  }
  std::replace(rows_.text.begin() + begin, rows_.text.end(), '.', decimal_mark_);
  return Form::number;
}

BadXml Sheet::bad_cell(std::string_view complaint) const {
  return {"bad-xlsx", fmt::format("the cell {} {}", cell_name(columns_ - 1, row_.number), complaint)};
}

}  // namespace treefold
