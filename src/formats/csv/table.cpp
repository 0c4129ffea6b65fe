#include "formats/csv/table.h"

#include <simdjson.h>

#include "base/errors.h"
#include "base/strings.h"
#include "formats/text/cell_facts.h"

namespace treefold {
namespace {

Error misfit_row(const CsvLayout& layout, std::uint64_t line, std::size_t cells) {
  const std::size_t columns = layout.columns.size();
  const std::string hint = cells > columns
                               ? "put a cell that holds the delimiter in quotes, or check"
                               : "`short_rows: pad` fills such rows with nulls, and `skip_footer` leaves out "
                                 "the last ones; or put a cell that holds a line break in quotes, or check";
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

Error unclosed_quote_error(const TextChunk& chunk, std::size_t offset, const CsvLayout& layout) {
  return layout.error_at(chunk.line + count_lines(view(chunk.text).substr(0, offset)), "bad-quote",
                         "the quote that opens a cell is never closed",
                         "the file may be cut off; if its quotes are plain text, set the option `quote` to none");
}

CsvTable::CsvTable(TextChunk& chunk, const ChunkSetting& setting, const CsvLayout& layout,
                   std::span<const std::string> nulls, Rejects& rejects)
    : tokens_(chunk.text, layout.dialect),
      first_line_(chunk.line),
      nulls_(nulls),
      is_padded_(layout.dialect.padding != CsvDialect::Padding::none) {
  for (const auto& [column, above] : setting.filled) {
    Filled& filled = filled_.emplace_back(column);
    append(filled.above, above + '\n');
    filled.latest = view(filled.above).substr(0, above.size());
    tokens_.expect_doubled_quotes();
  }
  const bool is_plain = !is_padded_ && filled_.empty();
  const std::size_t columns = layout.columns.size();
  const bool has_text_faults = !tokens_.text_after_quotes.empty() || !simdjson::validate_utf8(view(chunk.text));
  const auto reject = [&](const CsvRow& row, const Error& why) {
    rejects.add(layout.first_ordinal + chunk.line + row.line, why, tokens_.text_of(row));
  };
  const std::size_t rows_end = tokens_.rows.empty() ? 0 : tokens_.end_of(tokens_.rows.back());
  CsvRow* kept = tokens_.rows.begin();
  for (const CsvRow row : tokens_.rows) {
    if (!is_plain) [[unlikely]] {
      for (Filled& filled : filled_) filled.latest = own_value(tokens_, row, filled.column).value_or(filled.latest);
    }
    if (has_text_faults) [[unlikely]] {
      if (const auto fault = find_text_fault(tokens_, row, chunk.line, layout)) {
        reject(row, *fault);
        continue;
      }
    }
    const bool only_delimiters = tokens_.end_of(row) - tokens_.begin_of(row) == row.cells - 1;
    if (only_delimiters || ((row.cells != columns || !is_plain) && tokens_.holds_nothing(row))) {
      ++empty_rows_;
    } else if (!is_plain && std::ranges::any_of(filled_, [](const Filled& filled) {
                 return find_invalid_utf8(filled.latest).has_value();
               })) {
      reject(row, layout.error_at(chunk.line + row.line, "bad-encoding", "the cell that fills this row is not UTF-8",
                                  "name the file's character set with the option `encoding`"));
    } else if (row.cells < layout.least_cells || (row.cells > columns && !tokens_.holds_nothing(row, columns))) {
      reject(row, misfit_row(layout, chunk.line + row.line, row.cells));
    } else {
      *kept++ = row;
      if (is_plain) continue;
      for (Filled& filled : filled_) filled.cells.push_back(filled.latest);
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

std::string_view CsvTable::unusual_cell(std::size_t row, std::size_t column) const {
  const auto filled = std::ranges::find(filled_, column, &Filled::column);
  return filled == filled_.end() ? tokens_.unpadded(tokens_.rows[row], column) : filled->cells[row];
}

bool CsvTable::ends_in_totals() {
  if (tokens_.rows.empty()) return false;
  std::vector<std::string> cells;
  for (std::size_t column = 0; column < tokens_.rows.back().cells; ++column) {
    if (const auto raw = own_value(tokens_, tokens_.rows.back(), column)) cells.emplace_back(tokens_.unquoted(*raw));
  }
  return looks_like_totals(std::vector<std::string_view>(cells.begin(), cells.end()));
}

Rows CsvTable::repeated_headers(const CsvLayout& layout) {
  Rows found;
  if (layout.header_line == 0 || layout.columns.size() < 2) return found;
  each_value(1, [&](std::size_t row, std::string_view text) {
    if (text != layout.columns[1].name) return;
    std::string_view first = unusual_cell(row, 0);
    if (first.starts_with(kUtf8Mark)) first.remove_prefix(kUtf8Mark.size());
    if (!first.empty() && tokens_.unquoted(first) == layout.columns[0].name) found.push_back(static_cast<Row>(row));
  });
  return found;
}

}  // namespace treefold
