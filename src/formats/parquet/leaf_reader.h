// Reads one leaf of a row group, some whole records at a time. shredding.h says what its levels mean.
#pragma once

#include <parquet/column_reader.h>

#include "formats/parquet/page_values.h"

namespace treefold {

using StoredLevel = std::int16_t;

// Each has a level for every slot, or none if the leaf's highest is 0.
struct LeafLevels {
  std::size_t slots = 0;
  Vec<StoredLevel> repetitions;
  Vec<StoredLevel> definitions;
};

// Its members throw DamagedFile, and what libparquet throws.
class LeafReader {
 public:
  // The leaf `has_plain_values`.
  LeafReader(const parquet::ColumnDescriptor& leaf, std::unique_ptr<parquet::PageReader> pages);

  // The values of those records then wait in `values`.
  LeafLevels read(std::size_t records);
  [[nodiscard]] PageValues& values() const { return *values_; }

 private:
  bool next_page();
  void start_page(const parquet::DataPage& page);
  // Both take the slots of up to `records` records, and say how many records start in them.
  std::size_t read_flat(std::size_t records, LeafLevels& levels);
  std::size_t read_repeated(std::size_t records, LeafLevels& levels);
  void read_slots(std::size_t count, LeafLevels& levels);

  const parquet::ColumnDescriptor& leaf_;
  std::unique_ptr<parquet::PageReader> pages_;
  std::unique_ptr<PageValues> values_;
  parquet::LevelDecoder repetitions_;
  parquet::LevelDecoder definitions_;
  std::shared_ptr<parquet::Page> page_;
  std::size_t slots_left_ = 0;  // in the page
  // Repetition levels are read ahead, since only the next record's first tells that one has ended.
  Vec<StoredLevel> window_;
  std::span<const StoredLevel> ahead_;
  std::size_t usual_slots_ = 0;
};

}  // namespace treefold
