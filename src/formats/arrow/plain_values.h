// The part of `from_arrow` that reads arrays of plain values.
#pragma once

#include "formats/arrow/bridge.h"

namespace treefold {

// `column` has its type, size and states. Throws BadValue with its row.
Column plain_from_arrow(const arrow::Array& array, const Column& column);

}  // namespace treefold
