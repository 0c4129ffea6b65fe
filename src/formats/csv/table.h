// A chunk of a CSV file as rows that fit its header, to be read a column at a time.
#pragma once

#include <algorithm>

#include "formats/csv/cutter.h"

namespace treefold {

// Whether a row's bytes are not UTF-8, or its quoting is bad. The row's lines count from `first_line`.
std::optional<Error> find_text_fault(const CsvTokens& tokens, const CsvRow& row, std::uint64_t first_line,
                                     const CsvLayout& layout);
Error unclosed_quote_error(const TextChunk& chunk, std::size_t offset, const CsvLayout& layout);

class CsvTable {
 public:
  // Leaves out empty rows, and rejects those that are too short, too long or badly written. The arguments must
  // outlive the table.
  CsvTable(TextChunk& chunk, const ChunkSetting& setting, const CsvLayout& layout, std::span<const std::string> nulls,
           Rejects& rejects);

  [[nodiscard]] std::size_t size() const { return tokens_.rows.size(); }
  [[nodiscard]] std::size_t empty_rows() const { return empty_rows_; }
  [[nodiscard]] std::uint64_t line_of(std::size_t row) const { return first_line_ + tokens_.rows[row].line; }
  [[nodiscard]] std::string_view text_of(std::size_t row) const { return tokens_.text_of(tokens_.rows[row]); }

  // Whether its last row is a word such as "Total" and then figures.
  [[nodiscard]] bool ends_in_totals();

  // The rows that start as the header does.
  [[nodiscard]] Rows repeated_headers(const CsvLayout& layout);

  // Calls `visit(row, text)` for each cell that is not null. The text is as CsvTokens::unquoted gives it.
  template <class Visit>
  void each_value(std::size_t column, const Visit& visit) {
    const std::span<const CsvRow> rows = tokens_.rows;
    const bool has_nulls = !nulls_.empty();
    const bool is_plain = !is_padded_ && filled_.empty();
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::string_view raw =
          is_plain && column < rows[row].cells ? tokens_.raw(rows[row], column) : unusual_cell(row, column);
      if (raw.empty()) continue;
      const std::string_view text = tokens_.unquoted(raw);
      if (!has_nulls || std::ranges::find(nulls_, text) == nulls_.end()) visit(row, text);
    }
  }

 private:
  struct Filled {
    std::size_t column = 0;
    Bytes above;                          // the raw cell from an earlier chunk, in padded memory
    std::string_view latest;              // while the rows are sorted out
    std::vector<std::string_view> cells;  // for each row
  };

  [[nodiscard]] std::string_view unusual_cell(std::size_t row, std::size_t column) const;

  CsvTokens tokens_;
  std::uint64_t first_line_;
  std::span<const std::string> nulls_;
  bool is_padded_;
  std::vector<Filled> filled_;
  std::size_t empty_rows_ = 0;
};

}  // namespace treefold
