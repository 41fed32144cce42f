#pragma once

#include <functional>
#include <kola/algebra/sparse_matrix.hpp>

namespace kola::detail {

struct Transformations {
  bool equilibrate = false;
  bool match = false;
  bool reorder = false;
  bool needs_own_rows = false;  ///< Whether the method rests on symmetry or on fields, which moving rows would spoil.

  explicit operator bool() const { return equilibrate || match || reorder; }
};

template <class Scalar>
class Transformed {
 public:
  using Make = std::function<LinearOperator<Scalar>(const SparseMatrix<Scalar>&)>;

  /// A preconditioner of `A`, from the one that `make` gives for P R A C Q. R and C are scalings, and P and Q permute
  /// each rank's own rows. The method never sees that matrix, so neither do x and the residual. A refresh keeps all
  /// four.
  static LinearOperator<Scalar> preconditioner(const SparseMatrix<Scalar>& A, Transformations wanted, const Make& make);
};

}  // namespace kola::detail
