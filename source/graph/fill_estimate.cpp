// Follows one branch of a nested dissection by breadth-first level structures (George and Liu, SINUM 15, 1978), and
// takes each separator on it as typical of its depth in the tree (Knuth, Math. Comp. 29, 1975).
#include "graph/fill_estimate.hpp"

#include <algorithm>
#include <cmath>

namespace kola::detail {
namespace {

class DissectionBranch {
 public:
  /// Nodes with very many neighbours, which any good ordering takes last, are the first separator.
  explicit DissectionBranch(const HostGraph& graph) : graph_(graph), marks_(graph.rows(), outside) {
    const double most_neighbours = 10 * std::sqrt(graph.rows());
    for (Index node = 0; node < graph.rows(); ++node)
      if (static_cast<double>(graph.offsets[node + 1] - graph.offsets[node]) <= most_neighbours) part_.push_back(node);
  }

  double size() const { return static_cast<double>(part_.size()); }

  struct Front {
    double separator;
    double border;
  };

  /// Goes on to one half of the part.
  Front bisect() {
    sort_by_distance(part_.front());
    const double border = sort_by_distance(part_.back());
    const auto middle = part_.begin() + static_cast<std::ptrdiff_t>((part_.size() + 1) / 2);
    std::for_each(part_.begin(), middle, [this](Index node) { marks_[node] = outside; });
    const auto separator = std::count_if(part_.begin(), middle, [this](Index node) { return touches_part(node); });
    part_.erase(part_.begin(), middle);
    return {static_cast<double>(separator), border};
  }

 private:
  enum Mark : char { outside, bordering, unvisited, visited };

  /// Sorts the part breadth first, with one connected component after the other. Returns the size of its border.
  double sort_by_distance(Index root) {
    for (const Index node : part_) marks_[node] = unvisited;
    std::vector<Index> order = {root};
    std::vector<Index> border;
    order.reserve(part_.size());
    marks_[root] = visited;
    auto next_root = part_.begin();
    for (std::size_t next = 0; next < part_.size(); ++next) {
      if (next == order.size()) {
        next_root = std::find_if(next_root, part_.end(), [this](Index node) { return marks_[node] == unvisited; });
        marks_[order.emplace_back(*next_root)] = visited;
      }
      for (Offset k = graph_.offsets[order[next]], end = graph_.offsets[order[next] + 1]; k < end; ++k) {
        const Index other = graph_.columns[k];
        if (other >= graph_.rows() || marks_[other] == visited) continue;
        if (marks_[other] == unvisited) marks_[order.emplace_back(other)] = visited;
        if (marks_[other] == outside) marks_[border.emplace_back(other)] = bordering;
      }
    }
    for (const Index node : border) marks_[node] = outside;
    part_ = std::move(order);
    return static_cast<double>(border.size());
  }

  bool touches_part(Index node) const {
    return std::any_of(graph_.columns.begin() + graph_.offsets[node], graph_.columns.begin() + graph_.offsets[node + 1],
                       [this](Index other) { return other < graph_.rows() && marks_[other] == visited; });
  }

  const HostGraph& graph_;
  std::vector<Mark> marks_;
  std::vector<Index> part_;
};

}  // namespace

FactorSize estimate_cholesky(const HostGraph& graph, int node_size) {
  FactorSize factor;
  const auto add_fronts = [&](double count, double separator, double border) {
    factor.add_fronts(count, separator * node_size, border * node_size);
  };
  DissectionBranch branch(graph);
  add_fronts(1, graph.rows() - branch.size(), 0);
  for (double nodes_left = branch.size(); branch.size() > 0;) {
    const double size = branch.size();
    const double parts = nodes_left / size;
    const auto [separator, border] = branch.bisect();
    add_fronts(parts, size > 1 ? separator : 1, border);
    nodes_left -= parts * separator;
  }
  return factor;
}

}  // namespace kola::detail
