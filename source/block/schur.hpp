#pragma once

#include "block/complement_inverse.hpp"
#include "precondition/descriptor.hpp"

namespace kola::detail {

/// Those of the options schur.first, schur.mass and schur.laplacian. They refer to `inner`.
template <class Scalar>
SchurParts<Scalar> parts_named_by(const Options& options, const MakeInner<Scalar>& inner);

/// Collective. @throws SetupError
template <class Scalar>
std::shared_ptr<Operator<Scalar>> make_schur(const SparseMatrix<Scalar>& A, const SchurParts<Scalar>& parts,
                                             const SchurOptions& options);

}  // namespace kola::detail
