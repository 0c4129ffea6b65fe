// The type of a column whose database does not enforce one, from its values.
#pragma once

#include "formats/database/database.h"

namespace treefold {

class ColumnFacts {
 public:
  explicit ColumnFacts(TableColumn column) : column_(std::move(column)) {}

  // Takes in the cells `first`, `first + step` and so on.
  void add(const Cells& cells, std::size_t first, std::size_t step);
  [[nodiscard]] TypePtr type() const;

 private:
  [[nodiscard]] bool has_only(std::initializer_list<StoredCell::Form> forms) const;
  [[nodiscard]] bool fits_declared(const StoredCell& cell, ColumnBuilder& trial) const;
  void add_numeral(std::string_view text);
  void add_number_array(std::string_view json);
  // Null if no decimal holds all numerals.
  [[nodiscard]] TypePtr exact_type() const;

  TableColumn column_;
  unsigned forms_ = 0;
  bool fits_ = true;
  bool beyond_double_ = false;
  bool beyond_decimal_ = false;
  std::size_t whole_digits_ = 0;
  std::size_t places_ = 0;
};

}  // namespace treefold
