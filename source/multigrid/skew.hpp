// How far a level's matrix is from Hermitian. Both tests are collective. They leave aside other ranks' columns, and the
// rows and columns that smoothing solves, such as those of Dirichlet values.
#pragma once

#include "multigrid/diagonal.hpp"

namespace kola::detail {

/// Whether a sample of the entries matches their mirror images.
template <class Value>
bool is_nearly_hermitian(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal);

/// Whether, in every row of a scalar matrix, the skew-Hermitian part is small beside the diagonal, and hardly exceeds
/// the Hermitian part in any direction.
template <class Value>
bool is_mostly_diffusion(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal);

}  // namespace kola::detail
