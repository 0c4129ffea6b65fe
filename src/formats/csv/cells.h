// One column of a CSV table as values.
#pragma once

#include "formats/csv/table.h"

namespace treefold {

struct DecodedCells {
  Column values;
  // The cells that do not fit a stated type, with their rows; they are null. Only the first, unless rows may be
  // rejected.
  std::vector<BadValue> misfits;
};

// Reads each cell as `push_cell` does.
DecodedCells decode_cells(CsvTable& table, std::size_t column, const TypePtr& type, std::optional<char> decimal_mark,
                          const Reading& reading);

}  // namespace treefold
