#include "ops/tree/nodes.h"

#include "ops/group.h"
#include "ops/key_table.h"
#include "values/gather.h"

namespace treefold::tree {
namespace {

// `kNoRow` for a key with a null in it.
Grouping group_keys(std::span<const Column> parts) {
  std::vector<Column> keys(parts.begin(), parts.end());
  // Text without gaps is hashed as it is. Nulls then join the empty text, until they are taken out below.
  for (Column& key : keys) {
    if (is_plain_text(key)) key.states = {};
  }
  Grouping grouping = group_rows(keys, keys.front().size);
  for (const Column& part : parts) {
    for (std::size_t row = 0; part.states && row < part.size; ++row) {
      if (part.is_missing(row)) grouping.group_of[row] = kNoRow;
    }
  }
  return grouping;
}

}  // namespace

NumberedRows number_nodes(std::vector<Column> parents, std::vector<Column> children) {
  const std::size_t rows = children.front().size;
  std::vector<Column> parts;  // all parents, and then all children
  parts.reserve(children.size());
  for (std::size_t i = 0; i < children.size(); ++i) {
    parts.push_back(concatenate({std::exchange(parents[i], {}), std::exchange(children[i], {})}));
  }
  const Grouping grouping = group_keys(parts);

  Vec<Node> node_of(grouping.first_rows.size(), kNoNode);
  Rows first_places;
  first_places.reserve(node_of.size());
  const auto node_at = [&](std::size_t place) {
    const Row group = grouping.group_of[place];
    if (group == kNoRow) return kNoNode;
    if (node_of[group] == kNoNode) {
      node_of[group] = static_cast<Node>(first_places.size());
      first_places.push_back(static_cast<Row>(place));
    }
    return node_of[group];
  };
  NumberedRows numbered{Vec<Node>(rows), Vec<Node>(rows), {}};
  for (std::size_t row = 0; row < rows; ++row) {
    numbered.parents[row] = node_at(row);
    numbered.children[row] = node_at(rows + row);
  }
  for (const Column& part : parts) numbered.keys.push_back(gather(part, first_places));
  return numbered;
}

}  // namespace treefold::tree
