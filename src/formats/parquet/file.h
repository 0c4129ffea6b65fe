// One Parquet file that is open for reading: its type, and which of its leaves a job needs.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "formats/format.h"
#include "formats/parquet/prefetching_input.h"
#include "formats/typed/logical_types.h"

namespace parquet {
class FileMetaData;
class PageReader;
class ParquetFileReader;
}  // namespace parquet

namespace parquet::arrow {
class FileReader;
struct SchemaField;
}  // namespace parquet::arrow

namespace arrow::io {
class RandomAccessFile;
}

namespace treefold {

inline constexpr const char* kParquetName = "Parquet";

// A column of plain values, as the file stores it.
struct Leaf {
  int index = 0;
  std::vector<std::size_t> path;  // through Column::children, from its top-level field
};

// The part of a top-level field that is read.
struct FieldSelection {
  std::size_t field = 0;
  Usage usage;
  std::vector<Leaf> leaves;
};

// For any threads at once. Members throw what libparquet throws, for `rethrow_in_file` to explain.
class ParquetFile {
 public:
  // `nanosecond_leaves` are the INT96 leaves that need that unit. Finding them takes a pass over their values,
  // which is spared where an earlier opening has left them there.
  ParquetFile(const InputFile& input, const Context& context, std::optional<std::set<int>>& nanosecond_leaves);
  ParquetFile(const ParquetFile&) = delete;
  ParquetFile& operator=(const ParquetFile&) = delete;
  ~ParquetFile();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_remote() const { return remote_ != nullptr; }
  [[nodiscard]] const TypePtr& type() const { return type_; }
  [[nodiscard]] const parquet::FileMetaData& metadata() const { return *metadata_; }
  [[nodiscard]] parquet::ParquetFileReader& pages() const;
  [[nodiscard]] const parquet::arrow::SchemaField& stored_field(std::size_t field) const;
  [[nodiscard]] bool is_int96(const Leaf& leaf) const;

  // What the values of `type` stand for.
  [[nodiscard]] LogicalType logical_type() const;

  // What must be read to give the fields that `usage` names.
  [[nodiscard]] std::vector<FieldSelection> select(const Usage& usage) const;
  // For a file on an object store, starts to fetch up to `budget` bytes of these fields.
  [[nodiscard]] PrefetchingInput::Hold prefetch(int row_group, std::span<const FieldSelection> fields,
                                                std::uint64_t budget) const;
  [[nodiscard]] std::unique_ptr<parquet::PageReader> open_pages(int row_group, int leaf) const;
  // A reader of its own, whose batches have this many rows.
  [[nodiscard]] std::unique_ptr<parquet::arrow::FileReader> open_arrays(std::size_t batch_rows) const;

 private:
  [[nodiscard]] std::vector<Leaf> all_leaves() const;
  [[nodiscard]] std::set<int> find_nanosecond_leaves(const Context& context) const;

  std::string name_;
  std::shared_ptr<const PrefetchingInput> remote_;  // null for a local file
  std::shared_ptr<arrow::io::RandomAccessFile> input_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::unique_ptr<parquet::arrow::FileReader> reader_;
  TypePtr type_;
};

}  // namespace treefold
