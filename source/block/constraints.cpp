// Takes Lagrange multipliers out of a matrix, a kind at a time: the dense ones by projection, those with a pivot by
// elimination, and the rest by augmentation. One round of elimination keeps the setup linear for chains of constraints.
#include "base/instantiate.hpp"
#include "block/constraint_stage.hpp"
#include "block/descriptor.hpp"

namespace kola::detail {
namespace {

FieldMarks mark_kinds(const Partition& rows, const Multipliers& multipliers, Constraint first, Constraint last) {
  const Constraint* kinds = multipliers.kinds.data();
  return mark_rows_where(
      rows, KOLA_LAMBDA(Index row) { return kinds[row] >= first && kinds[row] <= last; });
}

/// `done` is the last kind that has had its turn.
template <class Scalar>
LinearOperator<Scalar> remove_constraints(const SparseMatrix<Scalar>& A, Constraint done,
                                          const typename ConstraintStage<Scalar>::Make& of_rest) {
  const Multipliers multipliers = Multipliers::of(*A.storage());
  if (multipliers.count() == 0 && done == Constraint::none)
    throw SetupError(
        "the preconditioner for constraints found no Lagrange multipliers: rows with no diagonal, that are "
        "dense or together reach less than half of the unknowns. Try preconditioner auto.");
  for (const Constraint kind : {Constraint::dense, Constraint::pivoted}) {
    if (kind <= done || multipliers.count(kind) == 0) continue;
    return make_null_space_method(
        A, mark_kinds(A.range(), multipliers, kind, kind), kind,
        [&](const SparseMatrix<Scalar>& rest) { return remove_constraints(rest, kind, of_rest); });
  }
  if (multipliers.count(Constraint::pivoted) + multipliers.count(Constraint::shared) == 0) return of_rest(A);
  return make_augmentation(A, mark_kinds(A.range(), multipliers, Constraint::pivoted, Constraint::shared), of_rest);
}

}  // namespace

template <class Scalar>
LinearOperator<Scalar> ConstraintsDescriptor::make(const SparseMatrix<Scalar>& A, const Options& options,
                                                   const MakeInner<Scalar>& inner) {
  square_partition(A, "the preconditioner for constraints");
  A.storage()->require_finite();
  return remove_constraints(A, Constraint::none,
                            [&](const SparseMatrix<Scalar>& rest) { return inner(options.inner.constraints, rest); });
}

KOLA_INSTANTIATE_FACTORY(ConstraintsDescriptor);

}  // namespace kola::detail
