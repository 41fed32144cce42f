#pragma once

#include "precondition/descriptor.hpp"
#include "precondition/options.hpp"

namespace kola::detail {

struct LUDescriptor {
  static Properties properties() {
    Properties own("lu");
    own.symmetry = Symmetry::as_matrix;
    own.cost = Cost::heavy;
    own.options = [](Options& all) { return list_options(all.direct); };
    return own;
  }

  template <class Scalar>
  static LinearOperator<Scalar> make(const SparseMatrix<Scalar>& A, const Options& options,
                                     const MakeInner<Scalar>& inner);
};

}  // namespace kola::detail
