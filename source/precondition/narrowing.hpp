#pragma once

#include <kola/precondition/options.hpp>

#include "operator/matrix.hpp"

namespace kola::detail {

/// Whether a preconditioner of this matrix would be stored in less than its own precision, if it can scale a diagonal
/// whose sizes span `widest_diagonal`.
template <class Scalar>
bool narrows(Precision precision, Matrix<Scalar>& matrix, double widest_diagonal) {
  constexpr Offset entries_worth_narrowing = 100000;
  const Extremes& sizes = matrix.inspection().diagonal_facts().sizes;
  const bool wanted = precision == Precision::single ||
                      (precision == Precision::automatic && matrix.entries() >= entries_worth_narrowing);
  return wanted && !std::is_same_v<Scalar, Narrow<Scalar>> && sizes.most <= widest_diagonal * sizes.least;
}

}  // namespace kola::detail
