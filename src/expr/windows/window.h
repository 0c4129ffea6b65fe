// Window functions over columns. They see their rows sorted, and ask for them a range at a time, so that the same code
// serves many partitions in memory and one that lies on disk.
#pragma once

#include "base/errors.h"
#include "expr/aggregate_function.h"
#include "ops/keys.h"

namespace treefold {

// One end of a frame.
struct FrameBound {
  enum class At : std::uint8_t { partition, peers, row };

  At at = At::partition;
  std::int64_t offset = 0;  // from the row; negative for earlier ones
};

// The numbers of `args` and `filter` are among the window's inputs.
struct WindowCall {
  enum class Form : std::uint8_t {
    row_number,
    rank,
    dense_rank,
    shift,  // args[0] of the row `offset` rows on, or else args[1] of this row
    first_value,
    last_value,
    aggregate,
  };

  Form form = Form::aggregate;
  TypePtr type;
  Span span;
  std::vector<std::size_t> args;
  std::optional<std::size_t> filter;
  AggregateFunctionPtr function;
  std::int64_t offset = 0;
  bool ignores_nulls = false;  // of a shift
  FrameBound start;
  FrameBound end;
};

// All calls over the same partitions, in the same order.
struct WindowSpec {
  struct Order {
    std::size_t input = 0;
    bool descending = false;
    bool nulls_first = false;

    bool operator==(const Order&) const = default;
  };

  std::vector<std::size_t> partition;
  std::vector<Order> order;
  std::vector<WindowCall> calls;
};

struct WindowFault : std::exception {
  WindowFault(BadValue fault, Span call) : bad(std::move(fault)), span(std::move(call)) {}

  BadValue bad;
  Span span;
};

// Rows that are sorted by partition, and in it by the window's order.
struct SortedRows {
  std::span<const Offset> partitions;  // where each starts, and then the number of rows
  std::function<Column(std::size_t input, RowRange rows)> fetch;

  [[nodiscard]] Offset size() const { return partitions.back(); }
};

// So many rows are fetched at once where any number would do. Their states then stay in the cache.
inline constexpr Offset kWindowBlock = 4096;

// Goes through sorted rows from the first to the last.
class WindowCursor {
 public:
  // Both must outlive it.
  WindowCursor(const WindowSpec& spec, const SortedRows& rows);
  WindowCursor(const WindowCursor&) = delete;
  WindowCursor& operator=(const WindowCursor&) = delete;
  ~WindowCursor();

  // For each call, the values of the next rows, at least one. Throws WindowFault with a row among those.
  std::vector<Column> next(Offset count);

 private:
  class Calls;
  std::unique_ptr<Calls> calls_;
};

// The values of each call, sorted, and for each row its place among them.
struct WindowValues {
  std::vector<Column> sorted;
  Rows places;
};

// `within`, if not empty, is one more key of the partitions, and never falls. Throws WindowFault with the row.
// Each input is let go once it has been used.
WindowValues compute_window(const WindowSpec& spec, std::vector<Column> inputs, std::size_t size, RowSpan within,
                            std::size_t threads = 1);

}  // namespace treefold
