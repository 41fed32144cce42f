#pragma once

#include "precondition/descriptor.hpp"
#include "precondition/options.hpp"

namespace kola::detail {

struct JacobiDescriptor {
  static Properties properties() {
    Properties own("jacobi");
    own.symmetry = Symmetry::as_matrix;
    own.options = [](Options& all) { return list_options(all.jacobi); };
    return own;
  }

  template <class Scalar>
  static LinearOperator<Scalar> make(const SparseMatrix<Scalar>& A, const Options& options,
                                     const MakeInner<Scalar>& inner);
};

}  // namespace kola::detail
