// Conjugate gradients with one reduction a step (Chronopoulos and Gear, J. Comput. Appl. Math. 25, 1989).
// q = Ap comes from a recurrence, and p·q from inner products that are known before p is:
//
//   z = M⁻¹r,  w = Az,  β = −q·z / p·q,  α = r·z / (z·w + β q·z),  p = z + βp,  q = w + βq,  e += αp,  r −= αq.
#pragma once

#include "krylov/method.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {

/// Whether a quadratic form that was `before`, or zero at the start, is still definite.
KOKKOS_INLINE_FUNCTION bool keeps_sign(double now, double before) {
  return now != 0 && (before == 0 || (now > 0) == (before > 0));
}

template <class Scalar>
struct SingleReductionScalars {
  Wide<Scalar> sums[4] = {};  ///< r·z, q·z, z·w and r·r
  double rho = 0;
  double curvature = 0;  ///< p·q
  double alpha = 0;
  double beta = 0;

  /// α and β of the next step, or the reason why there can be none. β is the flexible one, as in cg.cpp.
  KOKKOS_INLINE_FUNCTION Outcome update_coefficients() {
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
  using Scalars = SingleReductionScalars<Scalar>;

  explicit SingleReductionCG(const Partition& partition)
      : z_(partition), w_(partition), p_(partition), q_(partition), scalars_(z_.context(), 1) {}

  void start(const Cycle<Scalar>& cycle, double /*norm*/) override {
    fill(z_.context(), scalars_.data(), 1, Scalars());
    p_ = Scalar(0);
    q_ = Scalar(0);
    prepare_next_step(cycle, true);
  }

  // Beside the two operators, a step reads or writes 10 vectors.
  void step(const Cycle<Scalar>& cycle, int /*index*/) override {
    cycle.replay.run(z_.context(), [&] {
      update_vectors(cycle.correction.data(), cycle.residual.data());  // p = z + βp, q = w + βq, e += αp, r -= αq
      prepare_next_step(cycle, false);                                 // z = M⁻¹r, w = Az, and the one reduction
    });
  }

  void update_vectors(Scalar* e, Scalar* r) {
    using Sum = Sums<double>;
    Scalars* scalars = scalars_.data();
    const Scalar *z = z_.data(), *w = w_.data();
    Scalar *p = p_.data(), *q = q_.data();
    reduce<Sum>(
        z_.context(), "kola::CG::update_vectors", z_.locally_owned_size(),
        KOLA_LAMBDA(Offset i, Sum & squares) {
          const auto alpha = static_cast<RealOf<Scalar>>(scalars->alpha);
          const auto beta = static_cast<RealOf<Scalar>>(scalars->beta);
          const Scalar direction = z[i] + beta * p[i];
          const Scalar image = w[i] + beta * q[i];
          const Scalar correction = e[i] + alpha * direction;
          const Scalar residual = r[i] - alpha * image;
          squares[0] += squared_magnitude(residual);
          p[i] = direction;
          q[i] = image;
          e[i] = correction;
          r[i] = residual;
        },
        KOLA_LAMBDA(const Sum& squares) { scalars->sums[3] = squares[0]; });
  }

  void prepare_next_step(const Cycle<Scalar>& cycle, bool is_start) {
    Scalars* scalars = scalars_.data();
    Progress* progress = cycle.progress;
    cycle.preconditioner.apply_to_normalized(z_, cycle.residual, {scalars->sums, cycle.residual.data(), q_.data()});
    cycle.matrix.apply(w_, z_, {scalars->sums + 2, z_.data()});
    sum_over_ranks(z_.context(), scalars->sums, 4);
    for_each(
        z_.context(), "kola::CG::update_coefficients", 1, KOLA_LAMBDA(Offset) {
          const Outcome outcome = scalars->update_coefficients();
          if (!is_start) return progress->complete_step(std::sqrt(real_part(scalars->sums[3])), outcome);
          if (outcome != Outcome::running) progress->fail(outcome);
        });
  }

 private:
  WorkVector<Scalar> z_, w_, p_, q_;
  Array<Scalars> scalars_;
};

}  // namespace kola::detail
