// What a MemoryTable holds.
#pragma once

#include <arrow/record_batch.h>

#include "treefold/memory.h"

namespace treefold {

struct MemoryTable::Batches {
  std::shared_ptr<arrow::Schema> schema;
  arrow::RecordBatchVector all;  // valid, and none is empty
};

}  // namespace treefold
