// Reads a top-level field straight from the pages of its leaves, in half the time that the way through Arrow's arrays
// takes. That way remains for the rarer types.
#pragma once

#include <deque>

#include "formats/parquet/file.h"
#include "formats/parquet/leaf_reader.h"

namespace treefold {

class FieldReader {
 public:
  static bool can_read(const ParquetFile& file, const FieldSelection& selected);

  // The file and the selection must outlive it.
  FieldReader(const ParquetFile& file, const FieldSelection& selected, int row_group);

  // The next so many rows, at least one. Throws BadValue for a value that is none of its type, DamagedFile, and what
  // libparquet throws.
  Column read(std::size_t rows);

 private:
  struct Place;

  // Each takes the leaves below its place. The first of them has been read.
  Column read_value(const Place& place, const LeafLevels& first_levels);
  Column read_fields(const Place& place, Column structs, const LeafLevels& first_levels);
  Column read_elements(const Place& place, Column lists, const LeafLevels& first_levels);

  const ParquetFile& file_;
  const FieldSelection& selected_;
  std::deque<LeafReader> leaves_;
  std::size_t rows_ = 0;       // that are being read
  std::size_t next_leaf_ = 0;  // to be taken
};

}  // namespace treefold
