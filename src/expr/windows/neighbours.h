// Where the partition and the peers of each sorted row begin and end. Peers are equal in the window's order.
#pragma once

#include "expr/windows/window.h"

namespace treefold {

// Of some consecutive rows.
struct Neighbours {
  RowRange rows;
  Vec<RowRange> partitions;
  // These two only if they are asked for.
  Vec<RowRange> peers;
  Vec<std::int64_t> dense_ranks;

  [[nodiscard]] std::size_t size() const { return partitions.size(); }
  [[nodiscard]] Vec<RowRange> frames(const WindowCall& call) const;
};

class NeighbourFinder {
 public:
  // Both must outlive it.
  NeighbourFinder(const WindowSpec& spec, const SortedRows& rows);

  // Of the rows after those that it gave last.
  Neighbours next(Offset count);

 private:
  void find_peers(Neighbours& found);
  [[nodiscard]] std::vector<SortKey> order_of(RowRange rows) const;
  [[nodiscard]] Offset end_of_peers(RowRange rest) const;

  const WindowSpec* spec_;
  const SortedRows* rows_;
  bool needs_peers_;
  Offset given_ = 0;
  std::size_t partition_ = 0;
  RowRange peers_;  // of the last row
  std::int64_t dense_rank_ = 0;
};

}  // namespace treefold
