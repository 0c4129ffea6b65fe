// The keys of parent-child rows as node numbers.
#pragma once

#include "ops/tree/graph.h"

namespace treefold::tree {

// Nodes are numbered in order of first appearance, a row's parent before its child.
struct NumberedRows {
  Vec<Node> parents;  // for each row
  Vec<Node> children;
  std::vector<Column> keys;  // a column for each part of the key, with a row for each node

  [[nodiscard]] std::size_t nodes() const { return keys.front().size; }
};

// The two have the same types, part by part. A key with a null in any part is `kNoNode`.
NumberedRows number_nodes(std::vector<Column> parents, std::vector<Column> children);

}  // namespace treefold::tree
