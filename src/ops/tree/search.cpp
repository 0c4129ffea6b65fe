#include "ops/tree/search.h"

namespace treefold::tree {

Search::Search(const Graph& graph) : places(graph.size(), kNoRow), graph_(&graph), further_(graph.links.size()) {
  for (std::size_t i = 0; i < further_.size(); ++i) further_[i] = links_of(graph.links[i].child);
  met.reserve(graph.size());
  levels.reserve(graph.size());
  bottom_up.reserve(graph.size());
}

void Search::visit(Node node) {
  if (places[node] != kNoRow) return;
  enter(node, links_of(node));
  while (!way_.empty()) {
    Stop& stop = way_[way_.size() - 1];
    if (stop.untaken.begin == stop.untaken.end) {
      bottom_up.push_back(places[stop.node]);
      way_.resize(way_.size() - 1);
      continue;
    }
    const Row taken = stop.untaken.begin++;
    const Link& link = graph_->links[taken];
    const Row place = places[link.child];
    if (place == kNoRow) {
      enter(link.child, further_[taken]);
    } else if (levels[place] < way_.size() && way_[levels[place]].node == link.child) {
      close_cycle(link);
    }
  }
}

void Search::enter(Node node, LinkRange links) {
  places[node] = static_cast<Row>(met.size());
  met.push_back(node);
  levels.push_back(static_cast<Row>(way_.size()));
  way_.push_back({node, links});
  for (Row i = links.begin; i < links.end; ++i) {
    __builtin_prefetch(&places[graph_->links[i].child], 1);
    __builtin_prefetch(graph_->links.data() + further_[i].begin);
    __builtin_prefetch(further_.data() + further_[i].begin);
  }
}

void Search::close_cycle(const Link& link) {
  closing_rows.push_back(link.row);
  if (!first_cycle.empty()) return;
  for (std::size_t level = levels[places[link.child]]; level < way_.size(); ++level) {
    first_cycle.push_back(graph_->links[way_[level].untaken.begin - 1].row);
  }
}

}  // namespace treefold::tree
