// The pages of a column chunk in Snappy. libparquet finds them and verifies their checksums, and we unpack them.
#pragma once

#include <parquet/column_reader.h>

namespace treefold {

// `chunk` has the bytes of a column chunk with so many slots, and can peek.
std::unique_ptr<parquet::PageReader> open_snappy_pages(std::shared_ptr<arrow::io::InputStream> chunk,
                                                       std::int64_t slots, const parquet::ColumnDescriptor& leaf,
                                                       const parquet::ReaderProperties& properties);

}  // namespace treefold
