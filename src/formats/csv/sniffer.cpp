// Each delimiter is tried, and the one under which the most rows fit the header wins.
#include "formats/csv/sniffer.h"

#include <algorithm>
#include <vector>

#include "base/strings.h"
#include "values/number.h"

namespace treefold {
namespace {

constexpr std::size_t kMostRows = 200;
constexpr std::size_t kMostTitleRows = 20;

struct Sketch {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t cells = 0;
  std::size_t filled = 0;  // cells that hold something
  std::size_t reach = 0;   // up to the last of those
  bool has_number = false;
  bool is_spaced = false;
  bool follows_blank = false;
  std::size_t blanks_above = 0;
};
using Sketches = std::span<const Sketch>;

// Of the first rows that are not empty.
std::vector<Sketch> sketch_rows(std::string_view head, bool is_whole, CsvDialect dialect) {
  Bytes text;
  append(text, head);
  CsvTokens tokens(text, dialect);
  std::span<const CsvRow> rows = tokens.rows;
  if (!is_whole && !tokens.unclosed_quote && !rows.empty()) rows = rows.first(rows.size() - 1);
  std::vector<Sketch> sketches;
  std::size_t blanks = 0;
  for (const CsvRow& row : rows) {
    Sketch sketch{.begin = tokens.begin_of(row), .end = tokens.end_of(row), .cells = row.cells, .blanks_above = blanks};
    for (std::size_t cell = 0; cell < row.cells; ++cell) {
      const std::string_view raw = tokens.raw(row, cell);
      sketch.is_spaced |= cell != 0 && raw.starts_with(' ');
      if (trim(raw).empty()) continue;
      ++sketch.filled;
      sketch.reach = cell + 1;
      sketch.has_number |= scan_numeral(tokens.unquoted(raw), NumberGrammar::lenient).has_value();
    }
    if (sketch.filled == 0) {
      ++blanks;
      continue;
    }
    sketch.follows_blank = !sketches.empty() && sketches.back().blanks_above != blanks;
    sketches.push_back(sketch);
    if (sketches.size() == kMostRows) break;
  }
  return sketches;
}

// The rows that fit the first, itself too.
std::size_t count_fitting(Sketches table) {
  const Sketch& header = table.front();
  return static_cast<std::size_t>(std::ranges::count_if(
      table, [&](const Sketch& row) { return row.cells >= header.reach && row.reach <= header.cells; }));
}

// A spreadsheet pads its title with empty cells, so a title may be as wide as the table.
bool is_title(Sketches above, Sketches table) {
  const Sketch& header = table.front();
  const auto most = [&](std::size_t Sketch::* size) { return std::ranges::max(above, {}, size).*size; };
  const std::size_t filled = most(&Sketch::filled);
  const std::size_t fitting = count_fitting(table);
  if (header.filled <= filled || fitting * 2 <= table.size()) return false;
  const bool narrower = most(&Sketch::cells) < header.cells;
  if (!header.follows_blank) return most(&Sketch::reach) == 1 && !header.has_number && fitting > 1;
  if (filled == 1) return narrower || !header.has_number;
  return !header.has_number && (narrower || filled * 2 <= header.filled);
}

std::size_t count_title_rows(Sketches rows) {
  for (std::size_t count = 1; count < rows.size() && count <= kMostTitleRows; ++count) {
    if (is_title(rows.first(count), rows.subspan(count))) return count;
  }
  return 0;
}

struct Trial {
  TableStart start;
  std::size_t score = 0;  // 0 for a single column
  std::size_t misfits = 0;
};

std::optional<Trial> try_dialect(std::string_view head, bool is_whole, CsvDialect dialect, bool seeks_title) {
  const std::vector<Sketch> rows = sketch_rows(head, is_whole, dialect);
  if (rows.empty()) return std::nullopt;
  const std::size_t titles = seeks_title ? count_title_rows(rows) : 0;
  const Sketches table = Sketches(rows).subspan(titles);
  const Sketch& header = table.front();
  const bool has_cells = std::ranges::any_of(Sketches(rows).first(titles), [](auto& row) { return row.filled > 1; });
  return Trial{.start = {.dialect = dialect,
                         .begin = header.begin,
                         .end = header.end,
                         .cells = header.cells,
                         .title_rows = titles,
                         .empty_rows = header.blanks_above,
                         .title_is_doubtful = titles != 0 && (has_cells || !header.follows_blank),
                         .has_spaced_cells = table.size() > 1 && std::ranges::all_of(table, &Sketch::is_spaced)},
               .score = header.cells > 1 ? count_fitting(table) : 0,
               .misfits = table.size() - count_fitting(table)};
}

}  // namespace

std::optional<TableStart> sniff_table(std::string_view head, bool is_whole, const CsvOptions& options) {
  const bool seeks_title = options.header && !options.skip_rows;
  std::optional<Trial> best;
  for (const char delimiter : options.delimiter ? std::string_view(&*options.delimiter, 1) : kUsualDelimiters) {
    const auto trial = try_dialect(head, is_whole, {delimiter, options.quote}, seeks_title);
    if (!trial || (trial->score == 0 && delimiter != options.delimiter.value_or(','))) continue;
    if (!best || trial->score > best->score || (trial->score == best->score && trial->misfits < best->misfits)) {
      best = trial;
    } else if (trial->score == best->score && trial->misfits == best->misfits) {
      best->start.rival_delimiter = delimiter;
    }
  }
  return best ? std::optional(best->start) : std::nullopt;
}

}  // namespace treefold
