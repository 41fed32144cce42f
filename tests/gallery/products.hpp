// Reads a whole gallery problem's matrix.
#pragma once

#include <functional>
#include <kola/gallery/gallery.hpp>

namespace kola::gallery {

inline double row_times(const Problem& problem, Index row, const std::function<double(Index)>& x) {
  double sum = 0;
  for (Offset k = problem.offsets[row]; k < problem.offsets[row + 1]; ++k)
    sum += problem.values[k] * x(problem.columns[k]);
  return sum;
}

inline double entry(const Problem& problem, Index row, Index column) {
  return row_times(problem, row, [column](Index j) { return j == column ? 1 : 0; });
}

/// xᵀ A x
inline double energy(const Problem& problem, const std::function<double(Index)>& x) {
  double sum = 0;
  for (Index i = 0; i < problem.rows; ++i) sum += x(i) * row_times(problem, i, x);
  return sum;
}

}  // namespace kola::gallery
