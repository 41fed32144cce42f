#pragma once

#include <kola/base/error.hpp>

#include "operator/matrix.hpp"

namespace kola::detail {

/// @throws UsageError unless the matrix is on the unknowns of the conditions or constraints, which the message calls
/// `name`.
template <class Scalar>
void require_same_unknowns(const Matrix<Scalar>& matrix, const Partition& unknowns, const char* name) {
  if (matrix.range() != unknowns || matrix.domain() != unknowns || matrix.context() != unknowns.context())
    throw UsageError("the ", name, " are for ", unknowns.size(), " unknowns, and the matrix is ", matrix.range().size(),
                     " by ", matrix.domain().size(), ". Both need the same partition and context.");
}

}  // namespace kola::detail
