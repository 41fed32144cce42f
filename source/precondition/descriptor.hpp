// What Solver knows of a preconditioner. A descriptor is a struct beside it with two static members:
//
//   Properties properties()
//   LinearOperator<Scalar> make(const SparseMatrix<Scalar>&, const Options&, const MakeInner<Scalar>&)
//
// solver/descriptors.hpp lists them all. Their headers include no Kokkos header.
#pragma once

#include <kola/solver/options.hpp>

#include "base/option_table.hpp"

namespace kola {

template <class Scalar>
class LinearOperator;
template <class Scalar>
class SparseMatrix;

namespace detail {

/// When a preconditioner is Hermitian and definite, as CG and MINRES need.
enum class Symmetry {
  never,
  as_matrix,   ///< If the matrix is, and its inner preconditioners keep that.
  for_minres,  ///< In a form of its own, for a Hermitian matrix that is indefinite.
  always,
};

enum class Cost {
  light,       ///< About that of a product with the matrix.
  multilevel,  ///< Several times the matrix's memory. It converges fast, or it does not suit the matrix.
  heavy,       ///< So high that GMRES, which needs the fewest applications, is the method to go with it.
};

/// An option by which a composite names one of its inner preconditioners.
struct InnerOption {
  using Choice = PreconditionerKind InnerPreconditioners::*;

  const char* key;
  Choice choice;
  const char* description;
};

/// The defaults claim nothing that could make a method fail.
struct Properties {
  explicit Properties(const char* name) : key(name) {}

  const char* key;  ///< As the option `preconditioner` takes it.
  Symmetry symmetry = Symmetry::never;
  Cost cost = Cost::light;
  bool needs_fields = false;                    ///< Whether it splits the rows by field, so that none may be moved.
  bool wants_transformations = false;           ///< Whether to equilibrate, match and reorder by default.
  Precision& (*precision)(Options&) = nullptr;  ///< Its own option for that, if it can store `float`.
  OptionList (*options)(Options&) = nullptr;
  std::vector<InnerOption> inner;
};

/// Sets up the parts of a composite.
template <class Scalar>
struct MakeInner {
  /// With the composite's options. `automatic` is what a Solver would start with.
  std::function<LinearOperator<Scalar>(PreconditionerKind, const SparseMatrix<Scalar>&)> of_kind;

  /// With options of its own. It iterates if they name a Krylov method.
  LinearOperator<Scalar> (*with_options)(const SparseMatrix<Scalar>&, const Options&);

  LinearOperator<Scalar> operator()(PreconditionerKind kind, const SparseMatrix<Scalar>& matrix) const {
    return of_kind(kind, matrix);
  }
};

}  // namespace detail
}  // namespace kola
