#pragma once

#include "parallel/reductions.hpp"
#include "sparse/block_pattern.hpp"

namespace kola::detail {

/// An unknown that m multipliers constrain, as the master of a rigid spider is, gives the complement m² entries. A mesh
/// has no rows of ten times the mean length. Collective.
inline double fill_from_long_rows(const BlockPattern& pattern) {
  const Graph graph = pattern.graph;
  const double longest = 10 * pattern.mean_length();
  const auto add = KOLA_LAMBDA(Index row, Sums<double, 1> & fill) {
    const auto length = static_cast<double>(graph.length(row));
    if (length > longest) fill[0] += length * length;
  };
  return reduce_over_ranks<Sums<double, 1>>(pattern.context(), "kola::Schur::measure_long_rows", graph.rows, add)[0];
}

}  // namespace kola::detail
