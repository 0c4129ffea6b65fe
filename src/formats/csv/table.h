// A chunk of a CSV file as rows that fit its header, to be read a column at a time.
#pragma once

#include <algorithm>

#include "formats/csv/layout.h"

namespace treefold {

// Throws a data error for bytes that are not UTF-8 and for bad quoting.
CsvTokens checked_tokens(Chunk& chunk, const CsvLayout& layout);

class CsvTable {
 public:
  // Leaves out empty rows, and throws a data error for a row that is too short or too long. The arguments must
  // outlive the table.
  CsvTable(Chunk& chunk, const CsvLayout& layout, std::span<const std::string> nulls);

  [[nodiscard]] std::size_t size() const { return tokens_.rows.size(); }
  [[nodiscard]] std::size_t empty_rows() const { return empty_rows_; }
  [[nodiscard]] std::uint64_t line_of(std::size_t row) const { return first_line_ + tokens_.rows[row].line; }

  // Calls `visit(row, text)` for each cell that is not null. The text is as CsvTokens::unquoted gives it.
  template <class Visit>
  void each_value(std::size_t column, const Visit& visit) {
    const std::span<const CsvRow> rows = tokens_.rows;
    const bool has_nulls = !nulls_.empty();
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (column >= rows[row].cells) continue;
      const std::string_view raw = tokens_.raw(rows[row], column);
      if (raw.empty()) continue;
      const std::string_view text = tokens_.unquoted(raw);
      if (!has_nulls || std::ranges::find(nulls_, text) == nulls_.end()) visit(row, text);
    }
  }

 private:
  [[nodiscard]] bool holds_nothing(const CsvRow& row, std::size_t from) const;

  CsvTokens tokens_;
  std::uint64_t first_line_;
  std::span<const std::string> nulls_;
  std::size_t empty_rows_ = 0;
};

}  // namespace treefold
