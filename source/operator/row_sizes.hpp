#pragma once

#include "operator/row_kinds.hpp"

namespace kola::detail {

/// How stiff each row is: |aᵢᵢ|, or if that is more, Σ |aᵢⱼ| min(1, |aᵢⱼ| / |aⱼⱼ|) over the entries that exceed it.
/// Where the diagonal vanishes, as for a pressure, that is the size which eliminating the neighbours would put there.
struct RowSizes {
  Array<double> sizes;
  Extremes of_free_rows;  ///< On all ranks.
};

/// Of a square matrix. Collective, and waits for the context.
template <class Scalar>
RowSizes measure_rows(const BlockMatrix<Scalar>& matrix, const Scalar* diagonal, const RowKinds& kinds);

/// For each row, the residual that goes with a unit error in x. It is the row's size, unless the row borders on much
/// smaller ones. If those are softer, a stiff part can move on them as a whole, and it is the strongest coupling to
/// them. If they are in other units, it is the geometric mean of both sizes. Collective.
template <class Scalar>
Array<double> measure_sensitivities(const BlockMatrix<Scalar>& matrix, const RowSizes& sizes, const RowKinds& kinds);

}  // namespace kola::detail
