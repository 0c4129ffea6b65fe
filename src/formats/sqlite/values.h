// Our values in SQLite's five forms.
#pragma once

#include "formats/database/cells.h"

namespace treefold::sqlite {

// Nested values are JSON.
TypePtr stored_type(const TypePtr& type);
// For a stored type: a name by which it is read back, and whose affinity changes none of its values.
std::string type_sql(const Type& type);

struct StoredRows {
  Cells cells;
  std::vector<std::uint64_t> long_decimals;  // for each column: those that had to be blobs
};

// `is_numeric` names the columns that turn text into numbers. Throws BadValue with its row and path.
StoredRows stored_rows(const Column& records, const std::vector<bool>& is_numeric);

}  // namespace treefold::sqlite
