#pragma once

#include "operator/submatrix.hpp"
#include "parallel/reductions.hpp"
#include "sparse/all_columns.hpp"
#include "sparse/spgemm/galerkin.hpp"
#include "sparse/sum.hpp"
#include "sparse/transpose.hpp"

namespace kola::detail {

/// How many basis functions of a subspace have so much energy, as a share of what their terms would have apart.
struct EnergyCensus {
  GlobalIndex above_rounding = 0;
  GlobalIndex small = 0;  ///< Below a tenth, rounding included.
  GlobalIndex negative = 0;

  KOKKOS_INLINE_FUNCTION void join(const EnergyCensus& other) {
    above_rounding += other.above_rounding;
    small += other.small;
    negative += other.negative;
  }
};

/// PᵀAP for a real symmetric A, in a form that multigrid can take. Where A annihilates a column of P, as it does a
/// gradient outside the conductors, the product is all rounding. Such a row is uncoupled. All members are collective.
template <class Scalar>
class SubspaceMatrix {
 public:
  /// P must outlive this. The diagonal grows by `shift` times itself, in case the columns of P depend on one another.
  SubspaceMatrix(Matrix<Scalar>& A, Matrix<Scalar>& P, double shift)
      : prolongation_(P),
        shift_(shift),
        galerkin_(A.context()),
        product_(A.context()),
        mirrored_(A.context()),
        all_(Subset::all(P.domain())) {
    collectively(A.ranks(), [&] {
      factors_ = Array<double>(A.context(), all_.picks.size());
      diagonal_ = Array<Scalar>(A.context(), all_.picks.size());
    });
    update(A);
  }

  void update(Matrix<Scalar>& A) {
    galerkin_.compute(product_, prolongation_.transposed().rows(), A.rows(), prolongation_.rows());
    // Cancellation leaves the product far less symmetric than A.
    transpose(mirrored_, product_, Transposition::plain);
    BlockMatrix<Scalar> first(A.context());
    add(symmetric_ ? symmetric_->rows() : first, 0.5, product_, 0.5, mirrored_);
    if (!symmetric_) symmetric_ = std::make_unique<Matrix<Scalar>>(std::move(first));
    weigh_columns(A);
    if (mended_) return mended_->update(*symmetric_);
    mended_.emplace(*symmetric_, all_, all_, Scales{true, factors_.data(), factors_.data()}, diagonal_.data());
  }

  SparseMatrix<Scalar> shared() const { return mended_->shared(); }
  const EnergyCensus& census() const { return census_; }

  // CUDA lets only public members define kernels.
  void weigh_columns(Matrix<Scalar>& A) {
    constexpr double rounding = 1000 * epsilon<Scalar>;
    constexpr double rounding_of_a_file = 1e-5;
    const BlockMatrix<Scalar>& restriction = prolongation_.transposed().rows();
    const Array<Scalar> fine_array = with_ghost_values(restriction, A.inspection().diagonal().data());
    const DiagonalFacts& facts = A.inspection().diagonal_facts();
    const double sign = facts.is_mostly_positive() ? 1 : -1;
    const double largest = facts.sizes.most;
    const double shift = shift_;
    const Scalar* fine = fine_array.data();
    const BlockRows<Scalar> columns = restriction.rows();
    const BlockRows<Scalar> product = symmetric_->rows().rows();
    double* factors = factors_.data();
    Scalar* diagonal = diagonal_.data();
    const auto weigh = KOLA_LAMBDA(Index j, EnergyCensus & census) {
      double apart = 0;
      columns.for_each_entry(j, [&](const Scalar& p, Index i) { apart += squared_magnitude(p) * magnitude(fine[i]); });
      const Offset place = product.find(j, j);
      const double energy = place >= 0 ? sign * real_part(product.values[place]) : 0;
      const bool counts = energy > rounding * apart;
      factors[j] = counts ? 1 : 0;
      diagonal[j] = Scalar(sign * (counts      ? (1 + shift) * energy + rounding / 100 * apart
                                   : apart > 0 ? apart
                                               : largest));
      census.above_rounding += counts ? 1 : 0;
      census.small += energy < 0.1 * apart ? 1 : 0;
      census.negative += energy < -rounding_of_a_file * apart ? 1 : 0;
    };
    census_ = reduce_over_ranks<EnergyCensus>(A.context(), "kola::Auxiliary::weigh_columns", columns.rows, weigh);
  }

 private:
  Matrix<Scalar>& prolongation_;
  double shift_;
  GalerkinProduct<Scalar> galerkin_;
  BlockMatrix<Scalar> product_, mirrored_;
  std::unique_ptr<Matrix<Scalar>> symmetric_;
  Subset all_;
  Array<double> factors_;
  Array<Scalar> diagonal_;
  std::optional<Submatrix<Scalar>> mended_;
  EnergyCensus census_;
};

}  // namespace kola::detail
