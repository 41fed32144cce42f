#pragma once

#include <kola/algebra/sparse_matrix.hpp>
#include <memory>

namespace kola {

namespace detail {
template <class Scalar>
class Condensation;
}

/// Makes some unknowns affine functions of others, xᵢ = Σ wᵢⱼ xⱼ + gᵢ: hanging nodes, periodicity, ties. With x = C y +
/// g, it turns A x = b into CᴴA C y = Cᴴ(b − A g), which is Hermitian if A is.
///
/// Unknowns have local numbers, as for an Assembler, and any rank that knows them may give a constraint. Masters may be
/// constrained in turn. An unknown may be constrained more than once, if that comes to the same. All members are
/// collective, and wait for the context.
template <class Scalar>
class AffineConstraints {
 public:
  /// Constraint c sets unknown `constrained[c]`, with the masters and weights from offsets[c] up to offsets[c + 1].
  /// Each gᵢ is zero. @throws InputError for numbers out of range, weights that are not finite, and constraints that
  /// form a cycle or contradict one another.
  AffineConstraints(const Partition& unknowns, InputIndices constrained, InputIndices offsets, InputIndices masters,
                    InputValues<Scalar> weights);

  /// Each constrained unknown equals its one master.
  static AffineConstraints ties(const Partition& unknowns, InputIndices constrained, InputIndices masters);

  AffineConstraints(AffineConstraints&&) noexcept;
  AffineConstraints& operator=(AffineConstraints&&) noexcept;
  ~AffineConstraints();

  /// Takes gᵢ for each constraint. The matrix stays as it is. @throws InputError as the constructor does.
  void set_inhomogeneities(InputValues<Scalar> values);

  /// CᴴA C, with A's own diagonal, or 1 for a zero, in the constrained rows. `A` is left as it is. Every call returns
  /// the same matrix, whose pattern is found anew only if that of `A` is new; so call it after each assembly, and the
  /// matrix's solver sees the new values. It takes over A's coordinates or near-nullspace.
  SparseMatrix<Scalar>& condensed(const SparseMatrix<Scalar>& A);

  /// Turns a load into the right-hand side for the last condensed(A). @throws UsageError before that.
  void condense(Vector<Scalar>& b) const;

  /// Sets the constrained entries of a solution from their masters.
  void distribute(Vector<Scalar>& x) const;

  /// Sets the constrained entries to zero, as they are in the condensed system's solution and null vectors.
  void set_zero(Vector<Scalar>& x) const;

 private:
  std::unique_ptr<detail::Condensation<Scalar>> condensation_;
};

}  // namespace kola
