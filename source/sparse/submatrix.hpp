#pragma once

#include "sparse/block_matrix.hpp"
#include "sparse/subset.hpp"

namespace kola::detail {

/// Makes `part` the scaled entries of a matrix of scalars in these rows and columns. Where `diagonal` is given and not
/// zero, by old rows, it replaces a square matrix's. Collective.
template <class Scalar>
void extract_submatrix(BlockMatrix<Scalar>& part, const BlockMatrix<Scalar>& whole, const Subset& rows,
                       const Subset& columns, Scales scales = {}, const Scalar* diagonal = nullptr);

}  // namespace kola::detail
