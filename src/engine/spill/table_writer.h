// Makes tables: from batches as they come, or by dealing out the rows of another.
#pragma once

#include "engine/spill/table.h"

namespace treefold {

// The table stays in memory if all of it fits there, and otherwise all of it goes to disk.
class TableKeeper {
 public:
  TableKeeper(TypePtr type, Workspace& workspace) : workspace_(&workspace), table_(std::move(type)) {}

  // From any thread.
  Table::Part prepare(const Batch& batch);
  // From one thread at a time.
  void add(Table::Part part) { table_.add(std::move(part)); }
  Table finish();

 private:
  Workspace* workspace_;
  Table table_;
  std::atomic<bool> spills_ = false;
};

// All that `scan` gives, in order.
Table collect(Scan& scan, const TypePtr& type, Workspace& workspace);

// `rows[i]` goes to `places[i]`. Rows rise, and may go to any number of places.
struct Placement {
  Rows rows;
  Rows places;
};

// Gives `take` the rows of each place that has any.
void deal(const Batch& batch, const Placement& placement, std::size_t places,
          const std::function<void(std::size_t place, const Batch& rows)>& take);

// So many rows of the table come before the batch, which it may add to.
using Placer = std::function<Placement(Batch& batch, std::uint64_t rows_before)>;

// A table on disk for each place, with its rows in their order. A row goes to about `spread` places.
// The rows of `table` are let go as they are dealt, so that their space is used again.
std::vector<Table> scatter(Table table, std::size_t places, const Placer& placer, const Workspace& workspace,
                           std::size_t spread = 1);

}  // namespace treefold
