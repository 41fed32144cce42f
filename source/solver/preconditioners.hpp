#pragma once

#include <kola/algebra/sparse_matrix.hpp>
#include <kola/solver/options.hpp>

namespace kola::detail {

/// That of options to which a Plan has been applied, behind the transformations that they ask for. Collective.
/// @throws SetupError
template <class Scalar>
LinearOperator<Scalar> make_preconditioner(const SparseMatrix<Scalar>& A, const Options& options);

}  // namespace kola::detail
