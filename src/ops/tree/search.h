// A depth-first search that meets each node once, and finds the links that close cycles.
#pragma once

#include "ops/tree/graph.h"

namespace treefold::tree {

class Search {
 public:
  // `graph` must outlive the search.
  explicit Search(const Graph& graph);

  // Meets all that is new at and below `node`.
  void visit(Node node);

  Vec<Node> met;      // each node as it was entered
  Rows levels;        // beside `met`: the links that had been followed to it
  Rows places;        // for each node, its index in `met`, or `kNoRow`
  Rows bottom_up;     // indexes in `met`, each after all that it leads to
  Rows closing_rows;  // of the links that lead back to a node on the way. Without them there is no cycle
  Rows first_cycle;   // the rows of its links, the closing one last

 private:
  struct LinkRange {
    Row begin;
    Row end;
  };
  struct Stop {
    Node node;
    LinkRange untaken;
  };

  [[nodiscard]] LinkRange links_of(Node node) const { return {graph_->starts[node], graph_->starts[node + 1]}; }
  void enter(Node node, LinkRange links);
  void close_cycle(const Link& link);

  const Graph* graph_;
  // For each link, those of its child. Looked up all at once, their cache misses overlap; on the way, each would wait.
  Vec<LinkRange> further_;
  Vec<Stop> way_;
};

}  // namespace treefold::tree
