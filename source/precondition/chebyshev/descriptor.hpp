#pragma once

#include "precondition/descriptor.hpp"
#include "precondition/options.hpp"

namespace kola::detail {

struct ChebyshevDescriptor {
  static Properties properties() {
    Properties own("chebyshev");
    own.symmetry = Symmetry::as_matrix;
    own.options = [](Options& all) { return list_options(all.chebyshev); };
    own.inner = {{"chebyshev.inner", &InnerPreconditioners::chebyshev, "What Chebyshev accelerates; auto is jacobi"}};
    return own;
  }

  template <class Scalar>
  static LinearOperator<Scalar> make(const SparseMatrix<Scalar>& A, const Options& options,
                                     const MakeInner<Scalar>& inner);
};

}  // namespace kola::detail
