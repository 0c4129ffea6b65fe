// Joins columns as they come. Unlike `concatenate`, it never holds both the parts and the whole, so that the next part
// is made in the memory of the last, which is still in the cache.
#pragma once

#include <mutex>

#include "values/column.h"

namespace treefold {

class ColumnAppender {
 public:
  // Gives the part its place. All parts have one type, and the same fields unread.
  void enqueue(const Column& part);
  // From any threads at once, each of which takes other fields: a first write to memory can be slower than the copy.
  void copy_waiting();
  // Its buffers may have room for as much again, which counts against the memory limit but is never touched.
  Column finish() &&;

 private:
  struct Level {
    void enqueue(const Column& part);
    void copy_waiting(std::unique_lock<std::mutex>& lock);
    void append(const Column& part);
    Column finish() &&;

    std::vector<Column> waiting;  // without their children
    bool is_copying = false;
    std::vector<Level> children;

    // For the thread that is copying.
    TypePtr type;
    std::size_t size = 0;
    Vec<State> states;  // up to the last part that has any; so are the numbers
    Vec<std::int64_t> numbers;
    Bytes values;
    Vec<Offset> offsets;
  };

  std::mutex mutex_;
  Level top_;
};

}  // namespace treefold
