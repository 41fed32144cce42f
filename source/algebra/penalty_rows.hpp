#pragma once

#include "algebra/action.hpp"
#include "algebra/local_matrix.hpp"

namespace kola::detail {

/// `sizes` are those of the nonzero `diagonal`. The result refers to `result`. Waits for the context.
template <class Scalar>
PenaltyRows<Scalar> find_penalty_rows(const LocalMatrix<Scalar>& matrix, const Scalar* diagonal, const Extremes& sizes,
                                      Array<Scalar>& result);

}  // namespace kola::detail
