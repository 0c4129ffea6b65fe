// Makes tables: from batches as they come, or by scattering out the rows of another.
#pragma once

#include "base/parallel.h"
#include "engine/spill/table.h"
#include "values/appender.h"

namespace treefold {

// The table stays in memory if all of it fits there, and otherwise all of it goes to disk.
class TableKeeper {
 public:
  TableKeeper(TypePtr type, Workspace& workspace) : workspace_(&workspace), table_(std::move(type)) {}

  // From any thread. `in_order(step)` must run the steps one at a time, in the order that the batches are to have.
  void take(const Batch& batch, const std::function<void(std::function<void()> step)>& in_order);
  // In the order of the calls.
  void take(const Batch& batch);
  Table finish();

 private:
  // The first parts, which have been joined as they came.
  struct Joined {
    ColumnAppender records;
    ColumnAppender ordinals;
    std::size_t parts = 0;
    std::size_t estimated_bytes = 0;
    std::shared_ptr<const void> held;
  };

  Table::Part prepare(const Batch& batch);
  [[nodiscard]] bool can_join(const Table::Part& part) const;
  void add(Table::Part part);

  Workspace* workspace_;
  std::mutex mutex_;
  Joined joined_;
  Table table_;  // the others
  std::atomic<bool> spills_ = false;
};

// Keeps every part of every morsel of a run, in their order.
class TableSink {
 public:
  TableSink(TypePtr type, Workspace& workspace, MorselRun& run)
      : keeper_(std::move(type), workspace), run_(&run), lane_(run.add_lane()) {}

  void take(const Batch& batch, MorselRun::Part part);
  Table finish() { return keeper_.finish(); }

 private:
  TableKeeper keeper_;
  MorselRun* run_;
  MorselRun::Lane lane_;
};

// All that the morsels give, in order.
Table collect(const Morsels& morsels, const TypePtr& type, Workspace& workspace);

// `rows[i]` goes to `partitions[i]`. Rows rise, and may go to any number of partitions.
struct Assignment {
  Rows rows;
  Rows partitions;
};

// Gives `take` the rows of each partition that has any.
void scatter_batch(const Batch& batch, const Assignment& assignment, std::size_t partitions,
                   const std::function<void(std::size_t partition, const Batch& rows)>& take);

// So many rows of the table come before the batch, which it may add to.
using Partitioner = std::function<Assignment(Batch& batch, std::uint64_t rows_before)>;

// A table on disk for each partition, with its rows in their order. A row goes to about `spread` partitions.
// The rows of `table` are let go as they are scattered, so that their space is used again.
std::vector<Table> scatter(Table table, std::size_t partitions, const Partitioner& partitioner,
                           const Workspace& workspace, std::size_t spread = 1);

}  // namespace treefold
