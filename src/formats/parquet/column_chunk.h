// Encodes one leaf of a row group as pages. The bytes depend on the slots alone, and not on how they came in parts.
#pragma once

#include <parquet/metadata.h>
#include <parquet/size_statistics.h>
#include <parquet/statistics.h>

#include "formats/parquet/shredding.h"

namespace treefold {

struct EncodedChunk {
  Bytes dictionary_page;  // may be empty
  Bytes data_pages;
  std::map<parquet::Encoding::type, std::int32_t> data_page_counts;
  std::int64_t slots = 0;
  std::int64_t uncompressed_bytes = 0;
  parquet::EncodedStatistics statistics;
  parquet::SizeStatistics sizes;

  // For a file that has the dictionary at `position`, and the data pages behind it.
  void describe(std::int64_t position, parquet::ColumnChunkMetaDataBuilder& to) const;
};

// `type` is that of the values. Throws BadValue, and what libparquet throws.
EncodedChunk encode_chunk(std::span<const LeafPart> parts, const Type& type, const parquet::ColumnDescriptor& leaf,
                          const std::shared_ptr<parquet::WriterProperties>& properties);

}  // namespace treefold
