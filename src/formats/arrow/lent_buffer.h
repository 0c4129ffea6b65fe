// The caller's memory, which a column may point into.
#pragma once

#include <arrow/buffer.h>

namespace treefold {

// Any other of Arrow's buffers is copied, so that the column is counted and a decoder's whole batch is let go.
class LentBuffer final : public arrow::Buffer {
 public:
  explicit LentBuffer(const std::shared_ptr<arrow::Buffer>& buffer) : arrow::Buffer(buffer, 0, buffer->size()) {}
};

}  // namespace treefold
