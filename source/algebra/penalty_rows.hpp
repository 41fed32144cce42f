#pragma once

#include "algebra/action.hpp"
#include "algebra/rank_matrix.hpp"

namespace kola::detail {

/// `sizes` are those of the nonzero `diagonal`. The result refers to `result`. Collective.
template <class Scalar>
PenaltyRows<Scalar> find_penalty_rows(const RankMatrix<Scalar>& matrix, const Scalar* diagonal, const Extremes& sizes,
                                      Array<Scalar>& result);

}  // namespace kola::detail
