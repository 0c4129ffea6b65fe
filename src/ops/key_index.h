// Finds the rows of a table that have a given key.
#pragma once

#include <memory>
#include <span>

#include "ops/group.h"

namespace treefold {

// Built once, and then read from any thread. A key with a null in it matches nothing. Without keys, every row matches.
class KeyIndex {
 public:
  KeyIndex(std::span<const Column> keys, std::size_t size, std::size_t threads = 1);
  KeyIndex(const KeyIndex&) = delete;
  KeyIndex& operator=(const KeyIndex&) = delete;
  ~KeyIndex();

  // For each of `size` rows, its segment of `matches`, or `kNoRow`. The keys have the types of the index's own.
  [[nodiscard]] Rows find(std::span<const Column> keys, std::size_t size) const;
  // The table's rows by key. A segment may be empty.
  [[nodiscard]] const Segments& matches() const { return matches_; }

 private:
  struct Lookup;
  std::unique_ptr<Lookup> lookup_;
  Segments matches_;
};

}  // namespace treefold
