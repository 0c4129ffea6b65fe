// Records whose structs cost nothing where they are missing.
//
// A column of structs has a row in every field for each of its own rows, so documents of many kinds take time by their
// columns and not by their values. Packed, a struct field is an array of one struct, or is missing as the struct was.
// No operator knows this form: a reader gives it only where a writer takes its batches at once.
#pragma once

#include "values/type.h"

namespace treefold {

// What is inside a map stays as it is.
TypePtr with_packed_structs(const TypePtr& records);

}  // namespace treefold
