#pragma once

#include "block/options.hpp"
#include "precondition/descriptor.hpp"

namespace kola::detail {

struct SchurDescriptor {
  static Properties properties() {
    Properties own("schur");
    own.symmetry = Symmetry::for_minres;
    own.cost = Cost::heavy;
    own.needs_fields = true;
    own.options = [](Options& all) { return list_options(all.schur); };
    own.inner = {
        {"schur.first", &InnerPreconditioners::schur_first, "For the block of the first field; auto is amg"},
        {"schur.mass", &InnerPreconditioners::schur_mass, "For the complement's mass term; auto is ic, ilu or amg"},
        {"schur.laplacian", &InnerPreconditioners::schur_laplacian,
         "For the complement's Laplacian term; auto is amg"}};
    return own;
  }

  template <class Scalar>
  static LinearOperator<Scalar> make(const SparseMatrix<Scalar>& A, const Options& options,
                                     const MakeInner<Scalar>& inner);
};

struct ConstraintsDescriptor {
  static Properties properties() {
    Properties own("constraints");
    own.cost = Cost::heavy;
    own.needs_fields = true;
    own.inner = {{"constraints.inner", &InnerPreconditioners::constraints, "For the matrix without its multipliers"}};
    return own;
  }

  template <class Scalar>
  static LinearOperator<Scalar> make(const SparseMatrix<Scalar>& A, const Options& options,
                                     const MakeInner<Scalar>& inner);
};

struct SplitDescriptor {
  static Properties properties() {
    Properties own("split");
    own.cost = Cost::heavy;
    own.needs_fields = true;
    own.options = [](Options& all) { return list_options(all.split); };
    return own;
  }

  template <class Scalar>
  static LinearOperator<Scalar> make(const SparseMatrix<Scalar>& A, const Options& options,
                                     const MakeInner<Scalar>& inner);
};

}  // namespace kola::detail
