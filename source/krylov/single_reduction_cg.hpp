// Conjugate gradients with one reduction a step (Chronopoulos and Gear, J. Comput. Appl. Math. 25, 1989).
// q = Ap comes from a recurrence, and p·q from inner products that are known before p is.
#pragma once

#include "krylov/method.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {

/// Whether a quadratic form that was `before`, or zero at the start, is still definite.
KOKKOS_INLINE_FUNCTION bool keeps_sign(double now, double before) {
  return now != 0 && (before == 0 || (now > 0) == (before > 0));
}

template <class Scalar>
struct SingleReductionNumbers {
  Wide<Scalar> sums[4] = {};  ///< r·z, q·z, z·w and r·r
  double rho = 0;
  double curvature = 0;  ///< p·q
  double alpha = 0;
  double beta = 0;

  /// Prepares the next step, or says why there can be none. β is the flexible one.
  KOKKOS_INLINE_FUNCTION Outcome turn() {
    beta = curvature == 0 ? 0 : -real_part(sums[1]) / curvature;
    const double next_rho = real_part(sums[0]);
    const double next_curvature = real_part(sums[2]) + beta * real_part(sums[1]);
    if (!is_finite(next_rho) || !is_finite(next_curvature)) return Outcome::not_finite;
    if (!keeps_sign(next_rho, rho) || !keeps_sign(next_curvature, curvature)) return Outcome::indefinite;
    rho = next_rho;
    curvature = next_curvature;
    alpha = rho / curvature;
    return Outcome::running;
  }
};

template <class Scalar>
class SingleReductionCG final : public Method<Scalar> {
 public:
  using Numbers = SingleReductionNumbers<Scalar>;

  explicit SingleReductionCG(const Partition& partition)
      : z_(partition), w_(partition), p_(partition), q_(partition), numbers_(z_.context(), 1) {}

  void start(const Cycle<Scalar>& cycle, double /*norm*/) override {
    fill(z_.context(), numbers_.data(), 1, Numbers());
    p_ = Scalar(0);
    q_ = Scalar(0);
    look_ahead(cycle, true);
  }

  // Beside the two operators, a step moves 10 vectors.
  void step(const Cycle<Scalar>& cycle, int /*index*/) override {
    cycle.replay.run(z_.context(), [&] {
      advance(cycle.correction.data(), cycle.residual.data());  // p = z + βp, q = w + βq, e += αp, r -= αq
      look_ahead(cycle, false);                                 // z = M⁻¹r, w = Az, and the one reduction
    });
  }

  void advance(Scalar* e, Scalar* r) {
    using Sum = Sums<double>;
    Numbers* numbers = numbers_.data();
    const Scalar *z = z_.data(), *w = w_.data();
    Scalar *p = p_.data(), *q = q_.data();
    reduce<Sum>(
        z_.context(), "kola::CG::advance", z_.locally_owned_size(),
        KOLA_LAMBDA(Offset i, Sum & squares) {
          const auto alpha = static_cast<RealOf<Scalar>>(numbers->alpha);
          const auto beta = static_cast<RealOf<Scalar>>(numbers->beta);
          const Scalar direction = z[i] + beta * p[i];
          const Scalar image = w[i] + beta * q[i];
          const Scalar advanced = e[i] + alpha * direction;
          const Scalar residual = r[i] - alpha * image;
          squares[0] += squared_magnitude(residual);
          p[i] = direction;
          q[i] = image;
          e[i] = advanced;
          r[i] = residual;
        },
        KOLA_LAMBDA(const Sum& squares) { numbers->sums[3] = squares[0]; });
  }

  void look_ahead(const Cycle<Scalar>& cycle, bool is_start) {
    Numbers* numbers = numbers_.data();
    Progress* progress = cycle.progress;
    cycle.preconditioner.apply(z_, cycle.residual, {numbers->sums, cycle.residual.data(), q_.data()});
    cycle.matrix.apply(w_, z_, {numbers->sums + 2, z_.data()});
    sum_over_ranks(z_.context(), numbers->sums, 4);
    for_each(
        z_.context(), "kola::CG::turn", 1, KOLA_LAMBDA(Offset) {
          const Outcome outcome = numbers->turn();
          if (!is_start) return progress->complete_step(std::sqrt(real_part(numbers->sums[3])), outcome);
          if (outcome != Outcome::running) progress->fail(outcome);
        });
  }

 private:
  WorkVector<Scalar> z_, w_, p_, q_;
  Array<Numbers> numbers_;
};

}  // namespace kola::detail
