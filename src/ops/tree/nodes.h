// The keys of parent-child rows as node numbers.
#pragma once

#include "ops/tree/graph.h"

namespace treefold::tree {

// Nodes are numbered in order of first appearance, a row's parent before its child.
struct NumberedRows {
  Vec<Node> parents;  // for each row
  Vec<Node> children;
  std::vector<Column> key_parts;
  Rows key_places;  // for each node, a row of `key_parts` that has its key

  [[nodiscard]] std::size_t nodes() const { return key_places.size(); }
  [[nodiscard]] Column keys_of(std::span<const Node> nodes, std::size_t part) const;
};

// The two have the same types, part by part. A key with a null in any part is `kNoNode`.
NumberedRows number_nodes(std::vector<Column> parents, std::vector<Column> children, std::size_t threads = 1);

}  // namespace treefold::tree
