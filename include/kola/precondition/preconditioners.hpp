#pragma once

#include <kola/algebra/sparse_matrix.hpp>
#include <kola/precondition/options.hpp>

namespace kola {

/// An approximate inverse. It shares ownership of its matrix, and keeps its own numbers until refreshed.
///
/// Setting one up waits for the context. It throws SetupError, naming the row, if the matrix does not
/// suit the method, and OptionError for options out of range. A default-constructed one is empty until
/// `initialize`.
template <class Scalar>
class Preconditioner : public LinearOperator<Scalar> {
 public:
  Preconditioner(Preconditioner&&) noexcept = default;
  Preconditioner& operator=(Preconditioner&&) noexcept = default;
  ~Preconditioner() = default;

  /// Redoes the numeric work for the matrix's current values. The result equals a fresh setup's, unless that chose
  /// a pattern by the values, as ILUT and multigrid do.
  /// @throws UsageError if the matrix has a new pattern. After a SetupError, refresh again before use.
  void refresh();

 protected:
  Preconditioner() = default;
  using LinearOperator<Scalar>::LinearOperator;
};

/// The inverse of the diagonal, or of the diagonal's node blocks.
template <class Scalar>
class PreconditionJacobi : public Preconditioner<Scalar> {
 public:
  PreconditionJacobi() = default;
  explicit PreconditionJacobi(const SparseMatrix<Scalar>& A, const JacobiOptions& options = {});

  /// From the diagonal of a matrix-free operator, which is copied.
  explicit PreconditionJacobi(const Vector<Scalar>& diagonal);

  void initialize(const SparseMatrix<Scalar>& A, const JacobiOptions& options = {}) {
    *this = PreconditionJacobi(A, options);
  }
};

/// A Chebyshev polynomial in M⁻¹A, whose eigenvalues should be real and positive.
template <class Scalar>
class PreconditionChebyshev : public Preconditioner<Scalar> {
 public:
  PreconditionChebyshev() = default;

  /// With Jacobi as M.
  explicit PreconditionChebyshev(const SparseMatrix<Scalar>& A, const ChebyshevOptions& options = {});

  /// With any operators. refresh() also refreshes `inner`, if that is one of Kola's preconditioners.
  PreconditionChebyshev(const LinearOperator<Scalar>& A, const LinearOperator<Scalar>& inner,
                        const ChebyshevOptions& options = {});

  void initialize(const SparseMatrix<Scalar>& A, const ChebyshevOptions& options = {}) {
    *this = PreconditionChebyshev(A, options);
  }

  /// The bound on the eigenvalues that is in use.
  double max_eigenvalue() const;
};

/// Incomplete Cholesky, IC(k), for a Hermitian definite matrix of either sign.
template <class Scalar>
class PreconditionIC : public Preconditioner<Scalar> {
 public:
  PreconditionIC() = default;
  explicit PreconditionIC(const SparseMatrix<Scalar>& A, const FactorizationOptions& options = {});

  void initialize(const SparseMatrix<Scalar>& A, const FactorizationOptions& options = {}) {
    *this = PreconditionIC(A, options);
  }

  /// The fraction of the diagonal that was added to it to keep every pivot's sign.
  double shift() const;
};

/// Incomplete LU, ILU(k), for a matrix with no zero on its diagonal.
template <class Scalar>
class PreconditionILU : public Preconditioner<Scalar> {
 public:
  PreconditionILU() = default;
  explicit PreconditionILU(const SparseMatrix<Scalar>& A, const FactorizationOptions& options = {});

  void initialize(const SparseMatrix<Scalar>& A, const FactorizationOptions& options = {}) {
    *this = PreconditionILU(A, options);
  }

  /// The fraction of the diagonal that was added to it to keep every pivot from zero.
  double shift() const;
};

/// Incomplete LU with the entries that a threshold keeps, for a matrix with no zero on its diagonal. The host chooses
/// them once; the device computes their values, and solves.
template <class Scalar>
class PreconditionILUT : public Preconditioner<Scalar> {
 public:
  PreconditionILUT() = default;
  explicit PreconditionILUT(const SparseMatrix<Scalar>& A, const ILUTOptions& options = {});

  void initialize(const SparseMatrix<Scalar>& A, const ILUTOptions& options = {}) {
    *this = PreconditionILUT(A, options);
  }
};

/// The exact inverse, by a sparse LU or LDLᵀ with pivoting on the host. Construction throws OutOfMemory if the factors
/// would not fit.
template <class Scalar>
class PreconditionLU : public Preconditioner<Scalar> {
 public:
  PreconditionLU() = default;
  explicit PreconditionLU(const SparseMatrix<Scalar>& A, const DirectOptions& options = {});

  void initialize(const SparseMatrix<Scalar>& A, const DirectOptions& options = {}) {
    *this = PreconditionLU(A, options);
  }
};

}  // namespace kola
