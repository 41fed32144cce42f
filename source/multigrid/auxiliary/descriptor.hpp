#pragma once

#include "precondition/descriptor.hpp"

namespace kola::detail {

/// Its inner multigrids take the options of `amg`.
struct AuxiliaryDescriptor {
  static Properties properties() {
    Properties own("auxiliary");
    own.symmetry = Symmetry::as_matrix;
    own.cost = Cost::multilevel;
    return own;
  }

  template <class Scalar>
  static LinearOperator<Scalar> make(const SparseMatrix<Scalar>& A, const Options& options,
                                     const MakeInner<Scalar>& inner);
};

}  // namespace kola::detail
