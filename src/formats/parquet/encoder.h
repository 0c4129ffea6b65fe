// The bytes of a Parquet file.
//
// libparquet's writer takes one column after the other. To use all cores, each leaf of each row group is encoded as
// a small file of its own, in memory. Their pages are then copied into the real file, and its footer is made of theirs.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/yaml.h"
#include "storage/file_system.h"
#include "values/column.h"

namespace treefold {

// The records once for each leaf, with all other leaves taken out of their type. A map stays whole.
std::vector<Column> split_leaves(const Column& records);

class ParquetEncoder {
 public:
  // For each leaf, its part of consecutive batches, as `split_leaves` gives it.
  using RowGroup = std::vector<std::vector<Column>>;

  // `compression` is the option, or null.
  ParquetEncoder(const TypePtr& records, const Yaml* compression);
  ParquetEncoder(const ParquetEncoder&) = delete;
  ParquetEncoder& operator=(const ParquetEncoder&) = delete;
  ~ParquetEncoder();

  [[nodiscard]] std::size_t leaf_count() const;

  // `output` must outlive the writing.
  void begin(OutputStream& output);
  void write(std::vector<RowGroup> groups, std::size_t threads);
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace treefold
