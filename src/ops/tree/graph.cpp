#include "ops/tree/graph.h"

#include <numeric>

namespace treefold::tree {

Graph make_graph(std::size_t nodes, std::span<const Node> parents, std::span<const Node> children, RowSpan order) {
  Graph graph{.starts = Rows(nodes + 1, 0)};
  for (const Node parent : parents) {
    if (parent < nodes) ++graph.starts[parent];
  }
  // Each start begins at its node's end, and moves back as the links are put in from the last to the first.
  std::partial_sum(graph.starts.begin(), graph.starts.end(), graph.starts.begin());
  graph.links = Vec<Link>(graph.starts.back());
  for (std::size_t i = parents.size(); i-- > 0;) {
    const Row row = order.empty() ? static_cast<Row>(i) : order[i];
    if (parents[row] < nodes) graph.links[--graph.starts[parents[row]]] = {children[row], row};
  }
  return graph;
}

}  // namespace treefold::tree
