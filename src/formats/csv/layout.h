// How one CSV file is laid out, which is read from its first rows.
#pragma once

#include <string>
#include <vector>

#include "formats/csv/options.h"
#include "formats/csv/tokenizer.h"
#include "formats/text/text_input.h"

namespace treefold {

struct CsvLayout {
  std::string file;
  Ordinal first_ordinal = 0;
  CsvDialect dialect;
  std::vector<Field> columns;     // their names alone; none in an empty file
  std::vector<bool> is_unnamed;   // the header's cell is empty
  std::size_t least_cells = 0;    // up to the last named column
  std::uint64_t header_line = 0;  // 0 if the names come from elsewhere
  std::uint64_t title_rows = 0;
  std::uint64_t empty_rows = 0;

  [[nodiscard]] Error error_at(std::uint64_t line, std::string code, std::string message, std::string hint,
                               std::string path = {}) const;
};

// Leaves `input` at the first row of data, and warns of what it had to guess.
CsvLayout read_layout(TextInput& input, CsvOptions options, const Reading& reading, std::size_t file);

}  // namespace treefold
