#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// The first entry of a square matrix that differs from its mirror image by more than assembly rounding.
/// Collective.
template <class Scalar>
FirstEntry find_asymmetry(const BlockMatrix<Scalar>& matrix, const Scalar* diagonal, bool conjugates);

}  // namespace kola::detail
