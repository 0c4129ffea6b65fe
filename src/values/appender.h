// Joins columns as they come. Unlike `concatenate`, it never holds both the parts and the whole, so that the next part
// is made in the memory of the last, which is still in the cache.
#pragma once

#include "values/column.h"

namespace treefold {

class ColumnAppender {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }

  // All parts have one type, and the same fields unread.
  void append(const Column& part);
  // Its buffers may have room for as much again, which counts against the memory limit but is never touched.
  Column finish() &&;

 private:
  TypePtr type_;
  std::size_t size_ = 0;
  Vec<State> states_;  // up to the last part that has any; so are the numbers
  Vec<std::int64_t> numbers_;
  Bytes values_;
  Vec<Offset> offsets_;
  std::vector<ColumnAppender> children_;
};

}  // namespace treefold
