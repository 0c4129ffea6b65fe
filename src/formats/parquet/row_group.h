// Decodes a row group in chunks of a few megabytes, however large it is.
//
// The chunks of one field can only be decoded in order. So threads follow one another through the fields, and a
// thread that would have to wait for a field decodes ahead in a later row group instead.
#pragma once

#include <deque>
#include <memory>

#include "formats/parquet/file.h"

namespace treefold {

struct LeafSelection {
  std::unique_ptr<const ParquetFile> file;
  std::vector<FieldSelection> fields;
};

// A row group that will be read.
struct ChosenGroup {
  int index = 0;
  std::uint64_t first_row = 0;
  PrefetchingInput::Hold fetched;
};

class RowGroupDecoder {
 public:
  using Queue = std::deque<std::shared_ptr<RowGroupDecoder>>;

  RowGroupDecoder(std::shared_ptr<const LeafSelection> selection, ChosenGroup chosen);
  RowGroupDecoder(const RowGroupDecoder&) = delete;
  RowGroupDecoder& operator=(const RowGroupDecoder&) = delete;
  ~RowGroupDecoder();

  [[nodiscard]] std::uint64_t first_row() const { return first_row_; }
  [[nodiscard]] std::uint64_t end_row() const { return first_row_ + rows_; }
  // A guess at the selected leaves' size in memory.
  [[nodiscard]] std::size_t row_bytes() const { return row_bytes_; }
  [[nodiscard]] std::size_t rows_in(std::size_t chunk) const;

  // Records of the file's type, with the selected fields. Each chunk may be taken once, on any thread, in any order.
  Column take(std::size_t chunk, const Queue& later);
  // Work for a thread that would otherwise wait: decodes one field of a chunk that is yet to be taken, if it can.
  bool help(const Queue& later);

 private:
  struct Cursor;

  bool decode_ahead(std::size_t field);
  // Both need the cursor's lock.
  void advance(std::size_t field);
  Column decode(std::size_t field);

  std::shared_ptr<const LeafSelection> selection_;
  int index_;
  std::uint64_t first_row_;
  PrefetchingInput::Hold fetched_;
  std::size_t rows_ = 0;
  std::size_t row_bytes_ = 0;
  std::size_t chunk_rows_ = 0;
  std::unique_ptr<parquet::arrow::FileReader> reader_;  // only if a field needs it
  std::vector<Cursor> cursors_;                         // for each selected field
  std::atomic<std::size_t> helped_ = 0;                 // help goes round the fields
};

}  // namespace treefold
