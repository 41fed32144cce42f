#pragma once

#include <kola/algebra/sparse_matrix.hpp>
#include <memory>

namespace kola {

namespace detail {
template <class Scalar>
class FixedUnknowns;
}

/// Prescribes the values of some unknowns, and keeps a symmetric matrix so.
///
/// Unknowns have local numbers, as for an Assembler. One is fixed if any rank says so, also as a ghost. All members are
/// collective, and wait for the context.
template <class Scalar>
class DirichletConditions {
 public:
  /// Fixes the listed unknowns at zero. @throws InputError if one is out of range.
  DirichletConditions(const Partition& unknowns, InputIndices fixed);

  /// Fixes at zero those whose flag is not zero. There is a flag for each owned unknown, or for each ghost too.
  static DirichletConditions from_mask(const Partition& unknowns, InputIndices mask);

  DirichletConditions(DirichletConditions&&) noexcept;
  DirichletConditions& operator=(DirichletConditions&&) noexcept;
  ~DirichletConditions();

  /// Takes a value for each item of the list or the mask. A rank's last value for an unknown counts, and those of
  /// several ranks are averaged. The matrix stays as it is. @throws InputError for another count, or a value that is
  /// not finite.
  void set_values(InputValues<Scalar> values);

  /// Clears the fixed rows and columns but for the diagonal, and remembers their entries. The pattern stays. Call it
  /// after each assembly; without one in between, it does nothing. A wrapped array that the matrix keeps a sorted copy
  /// of is left alone. @throws InputError if a fixed row has no entry on the diagonal.
  void apply(SparseMatrix<Scalar>& A);

  /// Turns a load into the right-hand side for the matrix of the last apply(A). @throws UsageError before that.
  void apply(Vector<Scalar>& b) const;

  /// Writes the values into the fixed entries of `x`, as into a guess, or a solution that should hold them exactly.
  void distribute(Vector<Scalar>& x) const;

  /// A x − load in the fixed rows, with the matrix and the load as they were before apply(), and zero elsewhere.
  /// @throws UsageError before apply(A).
  Vector<Scalar> reactions(const Vector<Scalar>& x, const Vector<Scalar>& load) const;

 private:
  DirichletConditions(const Partition& unknowns, InputIndices input, bool is_mask);

  std::unique_ptr<detail::FixedUnknowns<Scalar>> fixed_;
};

}  // namespace kola
