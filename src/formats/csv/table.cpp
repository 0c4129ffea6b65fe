#include "formats/csv/table.h"

#include <simdjson.h>

#include "base/errors.h"
#include "base/strings.h"

namespace treefold {
namespace {

Error misfit_row(const CsvLayout& layout, std::uint64_t line, std::size_t cells) {
  const std::size_t columns = layout.columns.size();
  std::string hint = cells > columns ? "put a cell that holds the delimiter in quotes, or check"
                                     : "put a cell that holds a line break in quotes, or check";
  return layout.error_at(
      line, "bad-row",
      fmt::format("this row has {}, but the {}", counted(cells, "cell"),
                  layout.header_line == 0 ? "table has " + counted(columns, "column")
                                          : fmt::format("header in line {} has {}", layout.header_line, columns)),
      hint + " the options `delimiter`, `quote` and `skip_rows`");
}

std::size_t count_lines(std::string_view text) { return count_line_ends(text, LineEnds::also_carriage_return); }

}  // namespace

std::optional<Error> find_text_fault(const CsvTokens& tokens, const CsvRow& row, std::uint64_t first_line,
                                     const CsvLayout& layout) {
  const std::string_view text = tokens.text_of(row);
  const std::uint64_t line = first_line + row.line;
  if (const auto invalid = find_invalid_utf8(text)) {
    return layout.error_at(line + count_lines(text.substr(0, *invalid)), "bad-encoding", "the bytes here are not UTF-8",
                           "name the file's character set, such as windows-1252, with the option `encoding`");
  }
  const std::uint32_t* stray = std::ranges::lower_bound(tokens.text_after_quotes, tokens.begin_of(row));
  if (stray == tokens.text_after_quotes.end() || *stray >= tokens.end_of(row)) return std::nullopt;
  // The quote that opened the cell may be the stray one, so the place is where the row starts.
  const std::string_view rest = text.substr(*stray - tokens.begin_of(row));
  return layout.error_at(line, "bad-quote",
                         fmt::format("a cell in this row goes on after its closing quote, with {}",
                                     excerpt(rest.substr(0, rest.find_first_of("\r\n")))),
                         "write a quote inside quotes twice, or set the option `quote` to none");
}

Error unclosed_quote_error(const Chunk& chunk, std::size_t offset, const CsvLayout& layout) {
  return layout.error_at(chunk.line + count_lines(view(chunk.text).substr(0, offset)), "bad-quote",
                         "the quote that opens a cell is never closed",
                         "the file may be cut off; if its quotes are plain text, set the option `quote` to none");
}

CsvTable::CsvTable(Chunk& chunk, const CsvLayout& layout, std::span<const std::string> nulls, Rejects& rejects)
    : tokens_(chunk.text, layout.dialect), first_line_(chunk.line), nulls_(nulls) {
  const std::size_t columns = layout.columns.size();
  const bool has_text_faults = !tokens_.text_after_quotes.empty() || !simdjson::validate_utf8(view(chunk.text));
  const auto reject = [&](const CsvRow& row, const Error& why) {
    rejects.add(layout.first_ordinal + chunk.line + row.line, why, tokens_.text_of(row));
  };
  const std::size_t rows_end = tokens_.rows.empty() ? 0 : tokens_.end_of(tokens_.rows.back());
  CsvRow* kept = tokens_.rows.begin();
  for (const CsvRow row : tokens_.rows) {
    if (has_text_faults) [[unlikely]] {
      if (const auto fault = find_text_fault(tokens_, row, chunk.line, layout)) {
        reject(row, *fault);
        continue;
      }
    }
    const bool only_delimiters = tokens_.end_of(row) - tokens_.begin_of(row) == row.cells - 1;
    if (only_delimiters || (row.cells != columns && holds_nothing(row, 0))) {
      ++empty_rows_;
    } else if (row.cells < layout.least_cells || (row.cells > columns && !holds_nothing(row, columns))) {
      reject(row, misfit_row(layout, chunk.line + row.line, row.cells));
    } else {
      *kept++ = row;
    }
  }
  tokens_.rows.end_at(kept);
  if (!tokens_.unclosed_quote) return;

  // One reject must not stand for all the rows that an open quote may have swallowed.
  const Error why = unclosed_quote_error(chunk, *tokens_.unclosed_quote, layout);
  const std::string_view rest = trim(view(chunk.text).substr(rows_end));
  if (count_lines(rest) != 0) throw Error(why);
  rejects.add(layout.first_ordinal + why.diagnostics().front().place->line, why, rest);
}

bool CsvTable::holds_nothing(const CsvRow& row, std::size_t from) const {
  for (std::size_t cell = from; cell < row.cells; ++cell) {
    const std::string_view raw = trim(tokens_.raw(row, cell));
    if (!raw.empty() && raw != "\"\"") return false;
  }
  return true;
}

}  // namespace treefold
