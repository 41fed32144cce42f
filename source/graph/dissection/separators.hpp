// Vertex separators for all parts of a graph at once.
#pragma once

#include "graph/dissection/part_graph.hpp"
#include "graph/point.hpp"

namespace kola::detail {

/// Where a node lies. No edge joins the two halves.
enum Side : std::uint8_t { first_half, second_half, in_separator };

/// The weights of the three sides of a part.
struct Split {
  Index weights[3] = {};

  /// Lower is better: the separator's weight over the product of the halves', which is infinite if one is empty.
  /// The root of the total stands for the cost of one more level, so that a free but tiny half does not win.
  KOKKOS_INLINE_FUNCTION float cost() const {
    const auto first = static_cast<float>(weights[first_half]);
    const auto second = static_cast<float>(weights[second_half]);
    const auto separator = static_cast<float>(weights[in_separator]);
    if (first * second == 0) return FLT_MAX;
    return (separator + 0.25F * std::sqrt(first + second + separator)) / (first * second);
  }
};

/// Several trials, each with a separator for every part.
struct Separators {
  Separators(const PartGraph& graph, int trial_count)
      : trials(trial_count),
        sides(graph.context(), static_cast<std::size_t>(trials) * graph.nodes()),
        splits(graph.context(), static_cast<std::size_t>(trials) * graph.part_count()) {}

  int trials;
  Array<Side> sides;    ///< By trial, then node.
  Array<Split> splits;  ///< By trial, then part.
};

/// For a graph whose parts are all small. Each trial starts from another node.
Separators grow_separators(const PartGraph& graph, int trials);

/// The one trial of `first`, and three more that cut each part across an axis, near its centroid.
Separators add_plane_cuts(const PartGraph& graph, const Point* points, const Separators& first);

struct RefinementEffort {
  int steps;       ///< They move toward each half in turn.
  int iterations;  ///< To choose each move.
};

/// Makes none of them worse. Waits for the context.
void refine(const PartGraph& graph, Separators& separators, const RefinementEffort& effort);

/// One separator for each part, by the multilevel method. `points` may be null. Waits for the context.
Separators find_separators(const PartGraph& graph, const Point* points);

}  // namespace kola::detail
