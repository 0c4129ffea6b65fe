// INT96, the timestamp of Spark, Hive and Impala: a Julian day and nanoseconds. No 64-bit unit holds all of them,
// and libparquet wraps around or cuts in silence where they do not fit, so they are decoded here.
#pragma once

#include <memory>

#include "values/column.h"

namespace parquet {
class ColumnReader;
}

namespace treefold {

// Reads on until a value has digits beyond the microsecond.
bool needs_nanoseconds(parquet::ColumnReader& reader);

// Gives the present rows of `timestamps` the reader's next values. Throws BadValue.
void fill_from_int96(parquet::ColumnReader& reader, Column& timestamps);

}  // namespace treefold
