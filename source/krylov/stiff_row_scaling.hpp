#pragma once

#include "operator/approximate_inverse.hpp"
#include "operator/matrix.hpp"
#include "vector/fused_dots.hpp"

namespace kola::detail {

/// The diagonal preconditioner that scales each row down to the size of the smallest free row. It replaces the identity
/// where a penalty would otherwise leave a condition number of up to 1e30. Its two thresholds are empirical.
template <class Scalar>
class StiffRowScaling final : public ApproximateInverse<Scalar> {
 public:
  /// Collective.
  static bool is_needed(System<Scalar>& matrix) {
    if (matrix.assembled() == nullptr) return false;
    constexpr double penalty_over_free_rows = 1e6;
    constexpr double widest_spread = 1e9;
    Inspection<Scalar>& inspection = matrix.assembled()->inspection();
    const RowKinds& rows = inspection.row_kinds();
    const Extremes& free = rows.census.free_diagonal;
    if (rows.count(RowKind::penalty) > 0 && inspection.diagonal_facts().sizes.most > penalty_over_free_rows * free.most)
      return true;
    return free.most > widest_spread * free.least &&
           free.most > widest_spread * inspection.row_sizes().of_free_rows.least;
  }

  explicit StiffRowScaling(System<Scalar>& matrix)
      : ApproximateInverse<Scalar>(matrix.range(), "none"), sizes_(matrix.assembled()->inspection().row_sizes()) {}

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    const double* sizes = sizes_.sizes.data();
    const double smallest = sizes_.of_free_rows.least;
    const Scalar* r = src.data();
    const auto scaled = KOLA_LAMBDA(Offset i)->Scalar {
      return sizes[i] > smallest ? Scalar(widen(r[i]) * (smallest / sizes[i])) : r[i];
    };
    compute_rows(this->context(), "kola::Solver::scale_stiff_rows", dst.locally_owned_size(), each_row(scaled),
                 dst.data(), dots);
  }

 private:
  const RowSizes& sizes_;
};

}  // namespace kola::detail
