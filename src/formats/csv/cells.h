// One column of a CSV table as values.
#pragma once

#include "formats/csv/table.h"

namespace treefold {

// Throws WrongGuess for a cell that does not fit an inferred type, and BadValue with its row for one that does
// not fit a stated type. Without a `decimal_mark`, each cell may have either that is beyond doubt.
Column decode_cells(CsvTable& table, std::size_t column, const TypePtr& type, std::optional<char> decimal_mark);

}  // namespace treefold
