// The bytes of a Parquet file.
//
// Each leaf of each row group is encoded by itself, in memory, by whichever thread comes to help. A row group is
// written once all its leaves are done, and libparquet makes the footer.
#pragma once

#include <memory>
#include <vector>

#include "base/context.h"
#include "base/yaml.h"
#include "formats/parquet/shredding.h"
#include "storage/file_system.h"

namespace treefold {

// Only `help` is for several threads at once. The others throw what the encoding of a leaf has thrown.
class ParquetEncoder {
 public:
  struct RowGroup {
    std::size_t rows = 0;
    std::size_t bytes = 0;                      // of the records
    std::vector<std::vector<LeafPart>> leaves;  // for each, its parts in order
  };

  // `compression` is the option, or null.
  ParquetEncoder(const TypePtr& records, const Yaml* compression, const Context& context);
  ParquetEncoder(const ParquetEncoder&) = delete;
  ParquetEncoder& operator=(const ParquetEncoder&) = delete;
  ~ParquetEncoder();

  [[nodiscard]] std::size_t leaf_count() const;

  // `output` must outlive the writing.
  void begin(OutputStream& output);
  // Leaves the group to be encoded. Earlier ones are written first, as far as the writer's budget needs.
  void add(RowGroup group);
  // Encodes leaves until none is waiting.
  void help();
  // Writes the row groups that are done.
  void write_encoded();
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace treefold
