#pragma once

#include "multigrid/options.hpp"
#include "precondition/descriptor.hpp"

namespace kola::detail {

struct AMGDescriptor {
  static Properties properties() {
    Properties own("amg");
    own.symmetry = Symmetry::as_matrix;
    own.cost = Cost::multilevel;
    own.precision = [](Options& all) -> Precision& { return all.amg.precision; };
    own.options = [](Options& all) { return list_options(all.amg); };
    return own;
  }

  template <class Scalar>
  static LinearOperator<Scalar> make(const SparseMatrix<Scalar>& A, const Options& options,
                                     const MakeInner<Scalar>& inner);
};

}  // namespace kola::detail
