#pragma once

#include <functional>

#include "operator/submatrix.hpp"

namespace kola::detail {

/// A matrix without its Dirichlet and empty rows and their columns, which is what `auto` looks at and what
/// preconditioners are set up for. The method runs on the whole: its residuals and corrections are zero in those rows,
/// so it takes the steps of the reduced system.
///
/// A node of which only some unknowns are fixed keeps them all, uncoupled, so that the node blocks stay whole. Nothing
/// is copied if the Dirichlet rows are like that already. All members are collective.
template <class Scalar>
class ReducedMatrix {
 public:
  using Make = std::function<LinearOperator<Scalar>(const SparseMatrix<Scalar>&)>;

  explicit ReducedMatrix(const SparseMatrix<Scalar>& whole);
  ReducedMatrix(const ReducedMatrix&) = delete;
  ReducedMatrix& operator=(const ReducedMatrix&) = delete;
  ~ReducedMatrix();

  /// Whether the rows to leave out are still the same, for the whole's current values.
  bool is_current() const;

  /// Takes the whole's current values.
  void update();

  Matrix<Scalar>& get() const;

  /// Whether that is not the whole itself. Its preconditioners then do not solve the Dirichlet rows.
  bool is_copy() const { return copy_ != nullptr; }

  /// A preconditioner of the whole from the one that `make` gives for this, which must outlive it.
  /// @throws SetupError, which counts rows as the whole does.
  LinearOperator<Scalar> preconditioner(const Make& make) const;

 private:
  struct Copy;

  BoundMatrix<Scalar> whole_;
  std::uint64_t checksum_;  ///< Of the rows that are eliminated.
  std::optional<std::uint64_t> revision_;
  std::unique_ptr<Copy> copy_;
};

}  // namespace kola::detail
