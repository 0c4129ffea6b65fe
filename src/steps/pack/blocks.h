// Makes one JSON block of each group's rows.
#pragma once

#include "base/span.h"
#include "values/batch.h"

namespace treefold {

// The rows to pack have the keys, and last the row's object: a struct if `is_columnar`, and otherwise `json`.
struct Blocks {
  TypePtr type;  // of the result: the keys, and the block
  Span span;
  bool is_columnar = false;
  bool forces_array = false;
  bool is_pretty = false;
  std::optional<std::string> name;  // of the one member of an object around the block
};

// Takes the records of a groups stage.
Batch pack_groups(const Blocks& blocks, const Batch& groups, const Context& context);

}  // namespace treefold
