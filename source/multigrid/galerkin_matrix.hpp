#pragma once

#include "operator/matrix.hpp"
#include "parallel/reductions.hpp"
#include "sparse/spgemm/galerkin.hpp"

namespace kola::detail {

/// For each row of a restriction, the column of this rank in which it is largest. None if any row has no such column.
/// Collective.
template <class Scalar>
std::optional<Subset> largest_columns(const BlockMatrix<Scalar>& restriction) {
  const BlockRows<Scalar> rows = restriction.rows();
  const Index owned = restriction.owned_columns();
  Subset subset{restriction.range,
                made_collectively(restriction.ranks(), [&] { return Array<Index>(restriction.context(), rows.rows); }),
                {}};
  Index* picks = subset.picks.data();
  const auto pick = KOLA_LAMBDA(Index row, Flags & missing) {
    double largest = 0;
    rows.for_each_entry(row, [&](const Scalar& value, Index column) {
      if (column >= owned || magnitude(value) <= largest) return;
      largest = magnitude(value);
      picks[row] = column;
    });
    if (largest == 0) missing.bits = 1;
  };
  if (reduce_over_ranks<Flags>(restriction.context(), "kola::MG::pick_rows", rows.rows, pick).bits != 0)
    return std::nullopt;
  return subset;
}

/// PᵀAP as a SparseMatrix, with the hints of A. All members are collective.
template <class Scalar>
class GalerkinMatrix {
 public:
  GalerkinMatrix(const SparseMatrix<Scalar>& A, const SparseMatrix<Scalar>& P)
      : fine_(A), prolongation_(P), product_(A.context()) {
    BlockMatrix<Scalar> rows(A.context());
    compute(rows);
    coarse_ = std::make_shared<Matrix<Scalar>>(std::move(rows));
    const Hints<Scalar>& hints = fine_.get().hints();
    if (const std::optional<Subset> picks = largest_columns(prolongation_.get().transposed().rows())) {
      coarse_->hints() = hints.restricted_to(*picks, {}, coarse_->rows());
    } else if (!(hints == Hints<Scalar>())) {
      throw UsageError(
          "a column of a prolongation is zero on the rank that owns it, so the matrix's hints cannot be passed on.");
    }
  }

  /// Takes the current values of both.
  void update() {
    compute(coarse_->rows());
    coarse_->values_changed();
  }

  SparseMatrix<Scalar> shared() const { return SparseMatrix<Scalar>(coarse_); }

 private:
  void compute(BlockMatrix<Scalar>& rows) {
    Matrix<Scalar>& P = prolongation_.get();
    fine_.get().require_finite();
    product_.compute(rows, P.transposed().rows(), fine_.get().rows(), P.rows());
  }

  BoundMatrix<Scalar> fine_, prolongation_;
  GalerkinProduct<Scalar> product_;
  std::shared_ptr<Matrix<Scalar>> coarse_;
};

}  // namespace kola::detail
