// With its Dirichlet rows last, a matrix is block triangular:
//
//   A = [K C]      A⁻¹ = [K⁻¹  −K⁻¹C D⁻¹]      A⁻ᵀ = [ K⁻ᵀ         0  ]
//       [0 D],           [0     D⁻¹     ],           [−D⁻¹CᵀK⁻ᵀ    D⁻¹].
//
// D is diagonal, and C is zero if the columns of those rows were cleared.
#pragma once

#include "operator/matrix.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {

/// Sets z = D⁻¹r in the Dirichlet rows. In the others it becomes `elsewhere`, or zero if that is null.
template <class Scalar>
void solve_dirichlet_rows(Matrix<Scalar>& matrix, Scalar* z, const Scalar* r, const Scalar* elsewhere) {
  const RowKinds::Lookup kinds = matrix.inspection().row_kinds().lookup();
  const Scalar* diagonal = matrix.inspection().diagonal().data();
  for_each(
      matrix.context(), "kola::Solver::solve_dirichlet_rows", matrix.range().locally_owned_size(),
      KOLA_LAMBDA(Index i) {
        if (kinds[i] == RowKind::dirichlet) {
          z[i] = r[i] / diagonal[i];
        } else {
          z[i] = elsewhere != nullptr ? elsewhere[i] : Scalar(0);
        }
      });
}

/// Copies `from`, or its conjugate, with zeros in the Dirichlet rows.
template <class Scalar>
void copy_free_rows(Matrix<Scalar>& matrix, Scalar* to, const Scalar* from, bool conjugates) {
  const RowKinds::Lookup kinds = matrix.inspection().row_kinds().lookup();
  for_each(
      matrix.context(), "kola::Solver::copy_free_rows", matrix.range().locally_owned_size(), KOLA_LAMBDA(Index i) {
        to[i] = kinds[i] == RowKind::dirichlet ? Scalar(0) : conjugates ? conjugate(from[i]) : from[i];
      });
}

/// A preconditioner of A from one of K. A Solver needs none, as its residuals are zero in the Dirichlet rows.
template <class Scalar>
class WithDirichletRows final : public Operator<Scalar> {
 public:
  /// Both must outlive this.
  WithDirichletRows(Matrix<Scalar>& matrix, Operator<Scalar>& of_free_rows)
      : Operator<Scalar>(matrix.range(), matrix.range()),
        matrix_(matrix),
        inner_(of_free_rows),
        load_(WorkVector<Scalar>::on_all_ranks(matrix.range())) {}

  void prepare() override {
    matrix_.prepare();
    matrix_.inspection().row_kinds();
    inner_.prepare();
  }

  bool completes(const Operator<Scalar>& other) const { return &inner_ == &other; }
  bool can_replay() const override { return false; }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    solve_dirichlet_rows<Scalar>(matrix_, dst.data(), src.data(), nullptr);
    matrix_.apply_and_add(load_, src, -1, dst);
    inner_.apply(dst, load_, {});
    solve_dirichlet_rows<Scalar>(matrix_, dst.data(), src.data(), dst.data());
    VectorKernels<Scalar>(this->range()).take_dots(dst.data(), dots);
  }

 private:
  Matrix<Scalar>& matrix_;
  Operator<Scalar>& inner_;
  WorkVector<Scalar> load_;
};

/// Solves Aᵀx = b by solve(x, b), which solves with A. K must be Hermitian if this `conjugates`, or else equal Kᵀ.
template <class Scalar, class Solve>
Report solve_transposed_by_symmetry(Matrix<Scalar>& matrix, Vector<Scalar>& x, const Vector<Scalar>& b, bool conjugates,
                                    const Solve& solve) {
  const Partition& rows = matrix.range();
  require_partition(x, rows, "the solution");
  require_partition(b, rows, "the right-hand side");
  const InOrder order(matrix.context(), x.context(), b.context());
  VectorKernels<Scalar>(rows).require_finite(b.data(), "the right-hand side");
  auto load = WorkVector<Scalar>::on_all_ranks(rows);
  auto y = WorkVector<Scalar>::on_all_ranks(rows);
  copy_free_rows(matrix, load.data(), b.data(), conjugates);
  copy_free_rows(matrix, y.data(), x.data(), conjugates);
  Report report = solve(y, load);
  copy_free_rows(matrix, y.data(), y.data(), conjugates);
  Matrix<Scalar>& transposed = matrix.transposed();
  transposed.prepare();
  transposed.apply_and_add(load, b, -1, y);
  solve_dirichlet_rows<Scalar>(matrix, x.data(), load.data(), y.data());
  matrix.context().fence();
  return report;
}

}  // namespace kola::detail
