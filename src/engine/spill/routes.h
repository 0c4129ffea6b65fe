// Sends the rows of a keyed input to the places that look up their keys. Keys travel as 64-bit hashes: a row that
// reaches a place by a collision is just not found there.
#pragma once

#include "engine/spill/table_writer.h"
#include "plan/division.h"

namespace treefold {

// Records of a key's hash and a place that wants it.
const TypePtr& wishes_type();
Batch wishes_for(const RowKeys& keys, std::size_t place);

class Routes {
 public:
  // For up to so many wishes.
  explicit Routes(std::size_t wishes);
  static std::size_t bytes_for(std::size_t wishes);

  void add(const Batch& wishes);
  // Adds the rows that have a place to `placed`. From any thread.
  [[nodiscard]] Placement place(const RowKeys& offered, std::atomic<std::uint64_t>& placed) const;
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  struct [[gnu::packed]] Entry {
    std::uint64_t hash = 0;
    Row place = kNoRow;
  };

  [[nodiscard]] std::size_t home_of(std::uint64_t hash) const;
  [[nodiscard]] std::size_t after(std::size_t at) const { return at + 1 == entries_.size() ? 0 : at + 1; }

  Vec<Entry> entries_;  // open addressing, with an entry for each place of a hash
  std::size_t size_ = 0;
};

// Wishes and rows with the same key get the same of `shares`. Each `round` divides them in another way.
Placement share_wishes(const Batch& wishes, std::size_t shares, int round = 0);
Placement share_offered(const RowKeys& offered, std::size_t shares, int round = 0);

struct Routed {
  std::vector<Table> tables;  // for each place
  std::uint64_t rows_without_place = 0;
};

Routed route(Table input, const KeysOfBatch& offered, Table wishes, std::size_t places, const Workspace& workspace);

}  // namespace treefold
