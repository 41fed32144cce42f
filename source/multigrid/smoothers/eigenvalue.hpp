#pragma once

#include "multigrid/diagonal.hpp"
#include "sparse/spmv/product.hpp"

namespace kola::detail {

/// A bound on the eigenvalues of D⁻¹A: an estimate with a margin, or Gershgorin's if that is lower. Collective.
template <class Value>
double bound_eigenvalues(const BlockMatrix<Value>& matrix, Product<Value>& product, const Diagonal<Value>& diagonal,
                         int lanczos_steps);

}  // namespace kola::detail
