// Takes records apart into Parquet's leaves.
//
// A leaf has a slot for each of its values, and one wherever the way to it ends early: at a missing value or an empty
// list. A slot's repetition level is the depth of the list that goes on with it, or 0 where a record starts. Its
// definition level counts the steps of the way that exist.
#pragma once

#include "values/column.h"

namespace treefold {

using Level = std::uint8_t;

// Stands for the highest definition level, so that leaves of any depth can share their parent's levels.
inline constexpr Level kDefined = std::numeric_limits<Level>::max();

// One leaf of some records.
struct LeafPart {
  std::size_t slots = 0;
  Buffer repetitions;  // none if all are 0
  Buffer definitions;  // none if all are `kDefined`
  // Only the values that are present, laid out as in a column.
  std::size_t count = 0;
  Buffer values;
  Buffer offsets;
};

// In the order of the file's leaves. A struct without fields has one of nulls.
std::vector<TypePtr> leaf_types(const TypePtr& records);
// A part for each of those. Throws BadValue.
std::vector<LeafPart> shred(const Column& records);

}  // namespace treefold
