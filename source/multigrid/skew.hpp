// How far a level's matrix is from Hermitian. Both tests are collective. They leave aside other ranks' columns, and the
// rows and columns that smoothing solves, such as those of Dirichlet values.
#pragma once

#include "multigrid/diagonal.hpp"

namespace kola::detail {

/// Whether a sample of the entries matches their mirror images.
template <class Value>
bool is_nearly_hermitian(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal);

/// Whether the skew-Hermitian part of every row of a scalar matrix adds up to a third of its diagonal at most. For
/// upwind differences in two dimensions, that is a cell Péclet number of 2.
template <class Value>
bool is_mostly_diffusion(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal);

}  // namespace kola::detail
