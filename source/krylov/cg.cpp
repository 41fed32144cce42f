// Conjugate gradients (Hestenes and Stiefel, 1952), with the flexible β of Notay (SISC 22, 2000), which
// tolerates the rounding of a preconditioner that is stored in `float`:
//
//   z = M⁻¹r,  ρ = r·z,  β = −q·z / p·q,  p = z + βp,  q = Ap,  α = ρ / p·q,  e += αp,  r −= αq.
#include <kola/krylov/solvers.hpp>

#include "base/instantiate.hpp"
#include "krylov/iteration.hpp"
#include "krylov/single_reduction_cg.hpp"

namespace kola {
namespace detail {
namespace {

template <class Scalar>
struct CGScalars {
  Wide<Scalar> z_dots[2] = {};  ///< r·z and q·z
  Wide<Scalar> p_dot_q = 0;
  double last_rho = 0;  ///< Zero before the first step, as are the next two.
  double last_curvature = 0;
  double last_alpha = 0;  ///< e has yet to advance by this much along p.

  KOKKOS_INLINE_FUNCTION double rho() const { return real_part(z_dots[0]); }
  KOKKOS_INLINE_FUNCTION double curvature() const { return real_part(p_dot_q); }
  KOKKOS_INLINE_FUNCTION double alpha() const { return rho() / curvature(); }
  KOKKOS_INLINE_FUNCTION double beta() const { return last_rho == 0 ? 0 : -real_part(z_dots[1]) / last_curvature; }

  KOKKOS_INLINE_FUNCTION void end_step(double norm, Progress& progress) {
    last_alpha = 0;
    if (!is_finite(rho()) || !is_finite(curvature())) return progress.fail(Outcome::not_finite);
    if (!keeps_sign(rho(), last_rho) || !keeps_sign(curvature(), last_curvature))
      return progress.fail(Outcome::indefinite);
    if (is_finite(norm)) last_alpha = alpha();
    last_rho = rho();
    last_curvature = curvature();
    progress.complete_step(norm);
  }
};

template <class Scalar>
class CG final : public Method<Scalar> {
 public:
  using Real = RealOf<Scalar>;
  using Scalars = CGScalars<Scalar>;

  explicit CG(const Partition& partition) : z_(partition), p_(partition), q_(partition), scalars_(z_.context(), 1) {}

  void start(const Cycle<Scalar>& /*cycle*/, double /*norm*/) override {
    fill(z_.context(), scalars_.data(), 1, Scalars());
    p_ = Scalar(0);
    q_ = Scalar(0);
  }

  // Beside the two operators, a step reads or writes 8 vectors: 5 to update e and p, and 3 for r.
  void step(const Cycle<Scalar>& cycle, int /*index*/) override {
    cycle.replay.run(z_.context(), [&] {
      Vector<Scalar>& r = cycle.residual;
      Scalars* scalars = scalars_.data();
      cycle.preconditioner.apply_to_normalized(z_, r, {scalars->z_dots, r.data(), q_.data()});  // z = M⁻¹r
      sum_over_ranks(z_.context(), scalars->z_dots, 2);
      update_e_and_p(cycle.correction.data());                     // e += αp, p = z + βp
      cycle.matrix.apply(q_, p_, {&scalars->p_dot_q, p_.data()});  // q = Ap
      sum_over_ranks(z_.context(), &scalars->p_dot_q, 1);
      update_r(r.data(), cycle.progress);  // r -= αq, ‖r‖
    });
  }

  void update_correction(const Cycle<Scalar>& cycle, int /*steps*/) override {
    Scalars* scalars = scalars_.data();
    const Scalar* p = p_.data();
    Scalar* e = cycle.correction.data();
    for_each(
        z_.context(), "kola::CG::update_e", z_.locally_owned_size(), KOLA_LAMBDA(Offset i) {
          if (scalars->last_alpha != 0) e[i] += static_cast<Real>(scalars->last_alpha) * p[i];
        });
    for_each(
        z_.context(), "kola::CG::clear_alpha", 1, KOLA_LAMBDA(Offset) { scalars->last_alpha = 0; });
  }

  /// e += αp belongs to the previous step. Deferred to here, it shares the read of p.
  void update_e_and_p(Scalar* e) {
    const Scalars* scalars = scalars_.data();
    const Scalar* z = z_.data();
    Scalar* p = p_.data();
    for_each(
        z_.context(), "kola::CG::update_e_and_p", z_.locally_owned_size(), KOLA_LAMBDA(Offset i) {
          const Scalar direction = p[i];
          const Scalar correction = e[i] + static_cast<Real>(scalars->last_alpha) * direction;
          p[i] = z[i] + static_cast<Real>(scalars->beta()) * direction;
          e[i] = correction;
        });
  }

  void update_r(Scalar* r, Progress* progress) {
    using Sum = Sums<double>;
    Scalars* scalars = scalars_.data();
    const Scalar* q = q_.data();
    reduce_over_ranks<Sum>(
        z_.context(), "kola::CG::update_r", z_.locally_owned_size(),
        KOLA_LAMBDA(Offset i, Sum & squares) {
          r[i] -= static_cast<Real>(scalars->alpha()) * q[i];
          squares[0] += squared_magnitude(r[i]);
        },
        KOLA_LAMBDA(const Sum& squares) { scalars->end_step(std::sqrt(squares[0]), *progress); });
  }

 private:
  WorkVector<Scalar> z_, p_, q_;
  Array<Scalars> scalars_;
};

template <class Scalar>
std::shared_ptr<Iteration<Scalar>> make_cg(const Control& control, const CGOptions& options) {
  return std::make_shared<Iteration<Scalar>>(
      "cg", control, [options](const Partition& partition) -> std::unique_ptr<Method<Scalar>> {
        if (options.single_reduction.value_or(partition.communicator().size() > 1))
          return std::make_unique<SingleReductionCG<Scalar>>(partition);
        return std::make_unique<CG<Scalar>>(partition);
      });
}

}  // namespace
}  // namespace detail

template <class Scalar>
SolverCG<Scalar>::SolverCG(const Control& control, const CGOptions& options)
    : KrylovSolver<Scalar>(detail::make_cg<Scalar>(control, options)) {}

KOLA_INSTANTIATE(SolverCG);

}  // namespace kola
