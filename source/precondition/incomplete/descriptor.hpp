#pragma once

#include "precondition/descriptor.hpp"
#include "precondition/options.hpp"

namespace kola::detail {

struct ICDescriptor {
  static Properties properties() {
    Properties own("ic");
    own.symmetry = Symmetry::as_matrix;
    own.precision = [](Options& all) -> Precision& { return all.ic.precision; };
    own.options = [](Options& all) { return list_options(all.ic, "ic"); };
    return own;
  }

  template <class Scalar>
  static LinearOperator<Scalar> make(const SparseMatrix<Scalar>& A, const Options& options,
                                     const MakeInner<Scalar>& inner);
};

struct ILUDescriptor {
  static Properties properties() {
    Properties own("ilu");
    own.precision = [](Options& all) -> Precision& { return all.ilu.precision; };
    own.options = [](Options& all) { return list_options(all.ilu, "ilu"); };
    return own;
  }

  template <class Scalar>
  static LinearOperator<Scalar> make(const SparseMatrix<Scalar>& A, const Options& options,
                                     const MakeInner<Scalar>& inner);
};

struct ILUTDescriptor {
  static Properties properties() {
    Properties own("ilut");
    own.cost = Cost::heavy;
    own.wants_transformations = true;
    own.precision = [](Options& all) -> Precision& { return all.ilut.precision; };
    own.options = [](Options& all) { return list_options(all.ilut); };
    return own;
  }

  template <class Scalar>
  static LinearOperator<Scalar> make(const SparseMatrix<Scalar>& A, const Options& options,
                                     const MakeInner<Scalar>& inner);
};

}  // namespace kola::detail
