#pragma once

#include <kola/precondition/options.hpp>

#include "algebra/matrix.hpp"

namespace kola::detail {

/// Whether factors of this matrix would be stored in less than its own precision.
template <class Scalar>
bool narrows(const FactorizationOptions& options, Matrix<Scalar>& matrix) {
  constexpr Offset entries_worth_narrowing = 100000;
  constexpr double widest_diagonal_range = 1e60;  // its fourth root must leave room in a float
  const Extremes& sizes = matrix.inspection().diagonal_facts().sizes;
  const bool wanted = options.precision == Precision::single ||
                      (options.precision == Precision::automatic && matrix.entries() >= entries_worth_narrowing);
  return wanted && options.backend == Backend::kola && !std::is_same_v<Scalar, Narrow<Scalar>> &&
         sizes.most <= widest_diagonal_range * sizes.least;
}

}  // namespace kola::detail
