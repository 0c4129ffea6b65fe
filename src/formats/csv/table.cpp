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

}  // namespace

CsvTokens checked_tokens(Chunk& chunk, const CsvLayout& layout) {
  CsvTokens tokens(chunk.text, layout.dialect);
  const std::string_view text = view(chunk.text);
  const auto line_at = [&](std::size_t offset) {
    return chunk.line + count_line_ends(text.substr(0, offset), LineEnds::also_carriage_return);
  };
  if (!simdjson::validate_utf8(text)) {
    throw layout.error_at(line_at(find_invalid_utf8(text).value_or(0)), "bad-encoding", "the bytes here are not UTF-8",
                          "name the file's character set, such as windows-1252, with the option `encoding`");
  }
  if (const auto stray = tokens.text_after_quote) {
    // The quote that opened the cell may be the stray one, and lie some lines above.
    const auto row =
        std::ranges::find_if(tokens.rows, [&](const CsvRow& each) { return tokens.end_of(each) > *stray; });
    const std::string_view rest = text.substr(*stray);
    throw layout.error_at(row != tokens.rows.end() ? chunk.line + row->line : line_at(*stray), "bad-quote",
                          fmt::format("a cell in this row goes on after its closing quote, with {}",
                                      excerpt(rest.substr(0, rest.find_first_of("\r\n")))),
                          "write a quote inside quotes twice, or set the option `quote` to none");
  }
  if (tokens.unclosed_quote) {
    throw layout.error_at(line_at(*tokens.unclosed_quote), "bad-quote", "the quote that opens a cell is never closed",
                          "the file may be cut off; if its quotes are plain text, set the option `quote` to none");
  }
  return tokens;
}

CsvTable::CsvTable(Chunk& chunk, const CsvLayout& layout, std::span<const std::string> nulls)
    : tokens_(checked_tokens(chunk, layout)), first_line_(chunk.line), nulls_(nulls) {
  const std::size_t columns = layout.columns.size();
  CsvRow* kept = tokens_.rows.begin();
  for (const CsvRow row : tokens_.rows) {
    const bool only_delimiters = tokens_.end_of(row) - tokens_.begin_of(row) == row.cells - 1;
    if (only_delimiters || (row.cells != columns && holds_nothing(row, 0))) {
      ++empty_rows_;
    } else if (row.cells < layout.least_cells || (row.cells > columns && !holds_nothing(row, columns))) {
      throw misfit_row(layout, chunk.line + row.line, row.cells);
    } else {
      *kept++ = row;
    }
  }
  tokens_.rows.end_at(kept);
}

bool CsvTable::holds_nothing(const CsvRow& row, std::size_t from) const {
  for (std::size_t cell = from; cell < row.cells; ++cell) {
    const std::string_view raw = trim(tokens_.raw(row, cell));
    if (!raw.empty() && raw != "\"\"") return false;
  }
  return true;
}

}  // namespace treefold
