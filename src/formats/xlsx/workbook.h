// What the cells of a workbook's sheets refer to.
#pragma once

#include <charconv>

#include "base/yaml.h"
#include "formats/xlsx/archive.h"
#include "formats/xlsx/numbers.h"
#include "values/column.h"

namespace treefold {

// As in A1:C7. Columns count from 0, and rows from 1.
struct CellRange {
  explicit CellRange(std::string_view reference);

  std::uint32_t first_column = 0;
  std::uint32_t last_column = 0;
  std::uint64_t first_row = 0;
  std::uint64_t last_row = 0;
};

// Of a cell such as C7, from 1.
std::uint32_t column_number(std::string_view reference);
// Of a column that counts from 0.
std::string column_letters(std::uint32_t column);
inline std::string cell_name(std::uint32_t column, std::uint64_t row) {
  return column_letters(column) + std::to_string(row);
}

// Nothing unless all of the text is digits, and they fit.
template <class Count = std::uint32_t>
std::optional<Count> parse_count(std::string_view text) {
  Count count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(count) : std::nullopt;
}

inline constexpr std::uint32_t kMostSheetColumns = 16'384;

struct CellStyle {
  NumberStyle number = NumberStyle::number;
  std::size_t padded_digits = 0;
  bool is_marked_as_text = false;  // as by a leading apostrophe
  std::uint64_t indent = 0;
};

struct Workbook {
  // `sheet` is the option, or null for the first. `same_file` spares reading again what all sheets share.
  Workbook(const InputFile& file, const Yaml* sheet, const Context& context, const Workbook* same_file = nullptr);

  Archive archive;
  std::vector<std::string> sheet_names;
  std::string sheet_part;
  bool counts_from_1904 = false;
  bool has_stale_results = false;  // the program that wrote it computes no formulas
  std::vector<CellRange> totals;   // that the sheet's tables mark as their rows of totals
  std::vector<CellStyle> styles;
  Column shared_strings;
};

}  // namespace treefold
