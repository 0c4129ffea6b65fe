#include "ops/tree/search.h"

namespace treefold::tree {

Search::Search(const Graph& graph) : places(graph.size(), kNoRow), graph_(&graph) {
  met.reserve(graph.size());
  levels.reserve(graph.size());
  bottom_up.reserve(graph.size());
}

void Search::visit(Node node) {
  if (places[node] != kNoRow) return;
  enter(node);
  while (!way_.empty()) {
    Stop& stop = way_[way_.size() - 1];
    if (stop.next_link == graph_->starts[stop.node + 1]) {
      bottom_up.push_back(places[stop.node]);
      way_.resize(way_.size() - 1);
      continue;
    }
    const Link& link = graph_->links[stop.next_link++];
    const Row place = places[link.child];
    if (place == kNoRow) {
      enter(link.child);
    } else if (levels[place] < way_.size() && way_[levels[place]].node == link.child) {
      close_cycle(link);
    }
  }
}

void Search::enter(Node node) {
  places[node] = static_cast<Row>(met.size());
  met.push_back(node);
  levels.push_back(static_cast<Row>(way_.size()));
  way_.push_back({node, graph_->starts[node]});
  // The children lie anywhere, so their cache misses are started together.
  for (const Link& link : graph_->below(node)) {
    __builtin_prefetch(&places[link.child], 1);
    __builtin_prefetch(graph_->links.data() + graph_->starts[link.child]);
  }
}

void Search::close_cycle(const Link& link) {
  closing_rows.push_back(link.row);
  if (!first_cycle.empty()) return;
  for (std::size_t level = levels[places[link.child]]; level < way_.size(); ++level) {
    first_cycle.push_back(graph_->links[way_[level].next_link - 1].row);
  }
}

}  // namespace treefold::tree
