#pragma once

#include <kola/base/error.hpp>

#include "operator/matrix.hpp"

namespace kola::detail {

/// @throws UsageError unless the matrix is on the unknowns that the `rules` are for.
template <class Scalar>
void require_alike(const Matrix<Scalar>& matrix, const Partition& unknowns, const char* rules) {
  if (matrix.range() != unknowns || matrix.domain() != unknowns || matrix.context() != unknowns.context())
    throw UsageError("the ", rules, " are for ", unknowns.size(), " unknowns, and the matrix is ",
                     matrix.range().size(), " by ", matrix.domain().size(),
                     ". Both need the same partition and context.");
}

}  // namespace kola::detail
