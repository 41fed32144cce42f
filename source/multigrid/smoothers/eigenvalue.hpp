#pragma once

#include "multigrid/block_diagonal.hpp"
#include "sparse/spmv/product.hpp"

namespace kola::detail {

/// A bound on the eigenvalues of D⁻¹A: an estimate with a margin, or Gershgorin's if that is lower. Collective.
template <class Value>
double bound_eigenvalues(const BlockMatrix<Value>& matrix, Product<Value>& product, const Diagonal<Value>& diagonal,
                         int lanczos_steps);

/// The same for a block diagonal D, with the estimate alone.
template <class Value>
double bound_eigenvalues(const BlockMatrix<Value>& matrix, Product<Value>& product, const Diagonal<Value>& diagonal,
                         const BlockDiagonal<Value>& blocks, int lanczos_steps);

}  // namespace kola::detail
