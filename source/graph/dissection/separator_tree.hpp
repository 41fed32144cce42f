// The host's account of a nested dissection, a level at a time.
#pragma once

#include "graph/dissection/minimum_degree.hpp"
#include "graph/dissection/separators.hpp"
#include "graph/fill_estimate.hpp"

namespace kola::detail {

/// A subgraph, in the postorder of the tree.
struct Subgraph {
  Index first;  ///< Its place in that order.
  int level;
  Index column;   ///< Among the blocks of its level, or of the last one that Dissection lists.
  double border;  ///< About how many rows of earlier separators it touches.
};

/// What becomes of one side of a part.
struct Destination {
  Index place;  ///< Of its first node in the order.
  Index block;
  Index node = Clusters::none;  ///< Of its first node in the next level's graph.
};

class SeparatorTree {
 public:
  explicit SeparatorTree(int levels) : levels_(levels) {}

  Index blocks() const { return (1 << levels_) - 1; }
  bool is_complete() const { return bounds.size() == 1; }

  /// Takes the nodes on each side of each part, and their weights. The first call sets aside rows for the root.
  std::vector<Destination> branch(const std::vector<Offset>& offsets, const std::vector<Split>& splits) {
    const std::vector<Subgraph> parents = std::exchange(parts_, {});
    const bool is_first = std::exchange(is_first_, false);
    bounds = {0};
    std::vector<Destination> destinations;
    for (std::size_t p = 0; p < parents.size(); ++p) {
      const Subgraph& parent = parents[p];
      const Index* weights = splits[p].weights;
      const double total = 1.0 * weights[first_half] + weights[second_half] + weights[in_separator];
      const bool is_dense = !is_first && (weights[first_half] == 0 || weights[second_half] == 0);
      cholesky.add_fronts(1, is_dense ? total : weights[in_separator], parent.border);
      for (const Side side : {first_half, second_half, in_separator}) {
        const auto size = static_cast<Index>(offsets[3 * p + side + 1] - offsets[3 * p + side]);
        Subgraph part = parent;
        part.first += static_cast<Index>(offsets[3 * p + side] - offsets[3 * p]);
        if (side == in_separator || is_dense || size == 0) {
          destinations.push_back({part.first, block_of(part)});
          continue;
        }
        part.border = weights[in_separator] + parent.border * weights[side] / (total - weights[in_separator]);
        if (!is_first && part.level + 1 < levels_) {
          part.level += 1;
          part.column = 2 * part.column + side;
        }
        destinations.push_back(add_part(part, size, weights[side]));
      }
    }
    return destinations;
  }

  std::vector<Index> bounds = {0, 0};  ///< Of the next level's parts, as in WeightedGraph.
  std::vector<Leaf> leaves;
  FactorSize cholesky;

 private:
  Index block_of(const Subgraph& part) const { return blocks() + 1 - (2 << part.level) + part.column; }

  Destination add_part(const Subgraph& part, Index size, double rows) {
    if (size <= small_part) {
      constexpr double filled = 0.5;  // of a dense front, after minimum degree
      leaves.push_back({part.first, size});
      cholesky.add_fronts(1, filled * rows, filled * part.border);
      return {part.first, block_of(part)};
    }
    parts_.push_back(part);
    bounds.push_back(bounds.back() + size);
    return {part.first, block_of(part), bounds.back() - size};
  }

  int levels_;
  std::vector<Subgraph> parts_ = {{0, 0, 0, 0}};
  bool is_first_ = true;
};

}  // namespace kola::detail
