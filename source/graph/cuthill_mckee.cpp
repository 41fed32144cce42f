// Reverse Cuthill-McKee, from a far end of each part of the graph (George and Liu, ACM TOMS 5, 1979).
#include <algorithm>

#include "graph/permutations.hpp"

namespace kola::detail {
namespace {

/// Appends the part that `root` lies in, breadth first and with the fewest neighbours first. Returns its depth.
Index append_part(const HostGraph& graph, Index root, std::vector<Index>& depths, std::vector<Index>& order) {
  const auto by_degree = [&graph](Index a, Index b) {
    return std::pair(graph.offsets[a + 1] - graph.offsets[a], a) <
           std::pair(graph.offsets[b + 1] - graph.offsets[b], b);
  };
  depths[root] = 1;
  order.push_back(root);
  for (std::size_t next = order.size() - 1; next < order.size(); ++next) {
    const Index node = order[next];
    const auto known = static_cast<std::ptrdiff_t>(order.size());
    for (Offset k = graph.offsets[node]; k < graph.offsets[node + 1]; ++k) {
      if (depths[graph.columns[k]] > 0) continue;
      depths[graph.columns[k]] = depths[node] + 1;
      order.push_back(graph.columns[k]);
    }
    std::sort(order.begin() + known, order.end(), by_degree);
  }
  return depths[order.back()];
}

}  // namespace

std::vector<Index> reverse_cuthill_mckee(const HostGraph& graph) {
  std::vector<Index> depths(graph.rows());
  std::vector<Index> order;
  for (Index node = 0; node < graph.rows(); ++node) {
    if (depths[node] > 0) continue;
    const std::size_t start = order.size();
    Index depth = append_part(graph, node, depths, order);
    for (Index last_depth = 0; depth > last_depth;) {
      const Index far_end = order.back();
      for (; order.size() > start; order.pop_back()) depths[order.back()] = 0;
      last_depth = depth;
      depth = append_part(graph, far_end, depths, order);
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

}  // namespace kola::detail
