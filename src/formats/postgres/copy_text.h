// COPY's text format: a line a row, tabs between cells, \N for null, and backslashes before what would break that.
#pragma once

#include "formats/database/cells.h"

namespace treefold::postgres {

// Adds a cell of each of the `forms`, or a null. A blob is in hex.
void split_line(std::string_view line, std::span<const StoredCell::Form> forms, Cells& cells);

// For a struct of stored types. Throws BadValue with its row and path.
Bytes copy_lines(const Column& records);

}  // namespace treefold::postgres
