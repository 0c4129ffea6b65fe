// The edited tree, with the pieces of the text that each of its parts takes over. No piece is taken twice, so of two
// copies of a node, one is new.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "base/yaml.h"
#include "recipes/splice/written.h"

namespace treefold::splicing {

struct MatchedItem;

struct MatchedNode {
  const Yaml* yaml = nullptr;
  const WrittenNode* origin = nullptr;   // null if it is new
  const WrittenNode* written = nullptr;  // the same, but null for an alias that no longer holds
  const WrittenNode* layout = nullptr;   // the collection that it is, or that it replaces
  std::vector<MatchedItem> items;
};

struct MatchedItem {
  std::optional<MatchedNode> key;
  MatchedNode value;
  const WrittenItem* home = nullptr;      // whose spacing it has
  const WrittenItem* position = nullptr;  // the item of its parent's layout that it stands for
  // The items whose heads and feet it has, and those whose trails. They are several where levels were taken away.
  std::vector<const WrittenItem*> comments;
  std::vector<const WrittenItem*> trails;
};

struct MatchedDocument {
  MatchedNode root;
  std::deque<Yaml> extra_nodes;  // keys and merges, which are not nodes in the edited tree
};

// The result points into `written` and `edited`.
MatchedDocument match(const WrittenDocument& written, const Yaml& original, const Yaml& edited);

// Finds the `position`, `comments` and `trails` of each item, once the nodes are matched.
void hand_out_comments(MatchedNode& root);

// For each item, whether it stays in its position while the others move: the most items that are still in order.
std::vector<bool> staying_items(const MatchedNode& node);

// The first node of `wanted` that `found` does not have in form, order and value, or null.
const Yaml* first_difference(const Yaml& wanted, const Yaml& found);

}  // namespace treefold::splicing
