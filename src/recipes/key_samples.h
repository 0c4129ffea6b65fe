// What the values of some tables say about the keys between them, in one read of each and in bounded memory.
#pragma once

#include <unordered_set>

#include "treefold/recipes.h"
#include "values/column.h"

namespace treefold {

// Values are known by the hash of their text, so that 7 in one file meets "7" in another.
struct ColumnSample {
  Field field;
  std::unordered_set<std::size_t> first_values;
  std::unordered_set<std::size_t> wanted_values;  // those of later tables' `first_values` that it has anywhere
  bool repeats = false;                           // a value among these came twice

  [[nodiscard]] bool may_be_key() const;
  // How many of the first values of a later table's column it has.
  [[nodiscard]] std::size_t count_held(const ColumnSample& later) const;
};

using TableSample = std::vector<ColumnSample>;

std::vector<TableSample> sample_tables(const std::vector<Input>& tables, Settings settings);
// Of tables that are in memory.
std::vector<TableSample> sample_records(std::span<const Column> tables);

}  // namespace treefold
