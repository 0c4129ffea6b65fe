// How large the columns of the last batch were, so that those of the next need not grow by many small steps.
#pragma once

#include <mutex>

#include "values/builder.h"

namespace treefold {

// For any threads at once. `input_bytes` are those that a batch is made of.
class SizeHints {
 public:
  void learn(const Column& records, std::size_t input_bytes);
  void reserve(ColumnBuilder& records, std::size_t input_bytes) const;

 private:
  struct Size {
    std::size_t rows = 0;
    std::size_t text_bytes = 0;
  };

  mutable std::mutex mutex_;
  TypePtr type_;
  std::size_t input_bytes_ = 0;
  std::vector<Size> sizes_;  // of the columns that are read, parents first
};

}  // namespace treefold
