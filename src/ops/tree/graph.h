// Nodes are numbers, and the links below each lie side by side. Nothing in this folder recurses.
#pragma once

#include "values/column.h"

namespace treefold::tree {

using Node = Row;
inline constexpr Node kNoNode = kNoRow;

// A way into a node: from a parent, or into a root.
struct Link {
  Node child = kNoNode;
  Row row = kNoRow;  // that states it; a root may have none
};
using LinkSpan = std::span<const Link>;

struct Graph {
  Rows starts = Rows(1, 0);  // of each node's links, and then their count
  Vec<Link> links;

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] LinkSpan below(Node node) const {
    return {links.data() + starts[node], links.data() + starts[node + 1]};
  }
  [[nodiscard]] bool is_leaf(Node node) const { return starts[node] == starts[node + 1]; }
};

// A link for each row whose parent is below `nodes`. Siblings are in the `order` of their rows, if that is not empty.
Graph make_graph(std::size_t nodes, std::span<const Node> parents, std::span<const Node> children, RowSpan order = {});

// Goes depth first along every path from some roots, so a node comes once for each path to it. There must be no cycle.
class PathWalk {
 public:
  // Both must outlive the walk.
  PathWalk(const Graph& graph, LinkSpan roots) : graph_(&graph) { restart(roots); }

  void restart(LinkSpan roots) {
    untaken_.clear();
    untaken_.push_back(roots);
  }

  // Moves to the next path, if there is one.
  bool next() {
    std::size_t length = untaken_.size();
    while (length > 0 && untaken_[length - 1].empty()) --length;
    untaken_.resize(length);
    if (length == 0) return false;
    LinkSpan& siblings = untaken_[length - 1];
    const Link link = siblings.front();
    siblings = siblings.subspan(1);
    path_.resize(length - 1);
    path_.push_back(link);
    untaken_.push_back(graph_->below(link.child));
    return true;
  }

  // From the root down.
  [[nodiscard]] LinkSpan path() const { return path_; }
  [[nodiscard]] const Link& last() const { return path_.back(); }
  [[nodiscard]] std::size_t level() const { return path_.size() - 1; }

 private:
  const Graph* graph_;
  Vec<Link> path_;
  Vec<LinkSpan> untaken_;  // at each level
};

}  // namespace treefold::tree
