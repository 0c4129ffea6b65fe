// What a row group's statistics and Bloom filters say of its records.
#pragma once

#include "formats/parquet/file.h"
#include "values/scan_request.h"

namespace treefold {

// False only if none of them can pass. For one thread at a time.
bool may_hold_in(const Predicate& filter, const ParquetFile& file, int row_group);

}  // namespace treefold
