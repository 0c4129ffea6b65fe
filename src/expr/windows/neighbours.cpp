#include "expr/windows/neighbours.h"

#include <algorithm>

#include "ops/packing.h"

namespace treefold {
namespace {

bool looks_at_peers(const WindowCall& call) {
  return call.form == WindowCall::Form::rank || call.form == WindowCall::Form::dense_rank ||
         call.start.at == FrameBound::At::peers || call.end.at == FrameBound::At::peers;
}

// For each row, whether it has the keys of the row before.
Vec<bool> ties_in(std::span<const SortKey> keys, std::size_t size) {
  Vec<bool> ties(size, false);
  if (const auto packing = KeyPacking::plan(keys, size)) {
    const Vec<Code> codes = packing->pack(keys, size);
    for (std::size_t row = 1; row < size; ++row) ties[row] = codes[row] == codes[row - 1];
  } else {
    const Column texts = encode_keys(keys, size);
    for (std::size_t row = 1; row < size; ++row) ties[row] = texts.text(row) == texts.text(row - 1);
  }
  return ties;
}

}  // namespace

Vec<RowRange> Neighbours::frames(const WindowCall& call) const {
  using enum FrameBound::At;
  Vec<RowRange> all(size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const RowRange whole = partitions[i];
    const auto bound = [&](const FrameBound& it, Offset RowRange::* side, Offset own) {
      if (it.at == row) return std::clamp(own + it.offset, whole.begin, whole.end);
      return (it.at == partition ? whole : this->peers[i]).*side;
    };
    const Offset own = rows.begin + static_cast<Offset>(i);
    all[i].begin = bound(call.start, &RowRange::begin, own);
    all[i].end = std::max(all[i].begin, bound(call.end, &RowRange::end, own + 1));
  }
  return all;
}

NeighbourFinder::NeighbourFinder(const WindowSpec& spec, const SortedRows& rows)
    : spec_(&spec), rows_(&rows), needs_peers_(std::ranges::any_of(spec.calls, looks_at_peers)) {}

Neighbours NeighbourFinder::next(Offset count) {
  Neighbours found{.rows = {given_, given_ + count}};
  found.partitions.reserve(count);
  for (; given_ < found.rows.end; ++given_) {
    while (rows_->partitions[partition_ + 1] <= given_) ++partition_;
    found.partitions.push_back({rows_->partitions[partition_], rows_->partitions[partition_ + 1]});
  }
  if (needs_peers_) find_peers(found);
  return found;
}

void NeighbourFinder::find_peers(Neighbours& found) {
  const Offset first = found.rows.begin;
  const Vec<bool> ties = ties_in(order_of(found.rows), found.size());
  found.peers.reserve(found.size() + 1);
  found.dense_ranks.reserve(found.size() + 1);
  for (Offset row = first; row < found.rows.end; ++row) {
    const RowRange partition = found.partitions[row - first];
    if (row == peers_.end) {
      dense_rank_ = row == partition.begin ? 1 : dense_rank_ + 1;
      peers_ = {row, spec_->order.empty() ? partition.end : row + 1};
      const Offset known = std::min(partition.end, found.rows.end);
      while (peers_.end < known && ties[peers_.end - first]) ++peers_.end;
      if (peers_.end == known && known < partition.end) peers_.end = end_of_peers({known, partition.end});
    }
    found.peers.push_back(peers_);
    found.dense_ranks.push_back(dense_rank_);
  }
}

std::vector<SortKey> NeighbourFinder::order_of(RowRange rows) const {
  std::vector<SortKey> keys;
  keys.reserve(spec_->order.size());
  for (const WindowSpec::Order& key : spec_->order) keys.push_back({rows_->fetch(key.input, rows)});
  return keys;
}

// Of the row before `rest`. Most rows have few peers, so it looks at a few rows first.
Offset NeighbourFinder::end_of_peers(RowRange rest) const {
  for (Offset step = 4; rest.begin < rest.end; step = std::min(2 * step, kWindowBlock)) {
    const RowRange rows{rest.begin - 1, std::min(rest.begin + step, rest.end)};
    const Vec<bool> ties = ties_in(order_of(rows), rows.end - rows.begin);
    for (std::size_t i = 1; i < ties.size(); ++i, ++rest.begin) {
      if (!ties[i]) return rest.begin;
    }
  }
  return rest.end;
}

}  // namespace treefold
