// MINRES (Paige and Saunders, SINUM 12, 1975). The Lanczos process, with z = M⁻¹v,
//
//   γ_next v_next = Az − δv − γ v_old,  δ = z·Az,
//
// builds a tridiagonal matrix, and Givens rotations (c, s) keep its QR factors. With (R₀, R₁, R₂) the new column of R,
//
//   w_next = (z − R₁w − R₂w_old) / R₀,  e += cη w_next,  r = s²r − (cη / R₀) γ_next v_next,  η = −sη.
//
// The method minimises the residual in the norm of M⁻¹. It updates r only because the convergence test needs ‖r‖₂.
#include <kola/krylov/solvers.hpp>

#include "base/instantiate.hpp"
#include "krylov/iteration.hpp"

namespace kola {
namespace detail {
namespace {

/// Inner products are divided by ρ, that of the first residual. So the vectors keep its size whatever the scale of A,
/// and M may have either sign.
template <class Scalar>
struct MinresScalars {
  Wide<Scalar> rho = 0;
  Wide<Scalar> z_dot_q = 0;
  Wide<Scalar> q_dot_y = 0;
  int latest = 0;  ///< Which of two places holds the latest v and w.

  double gamma = 0;  ///< The off-diagonal entry of the Lanczos matrix.
  double eta = 1;
  double lanczos_norm = 0;  ///< An estimate from below.
  double cosine = 1, sine = 0, last_cosine = 1, last_sine = 0;

  /// The new column of the triangular factor, from the diagonal upwards, and the length of the step.
  double column[3] = {};
  double step = 0;

  KOKKOS_INLINE_FUNCTION double delta() const { return real_part(z_dot_q) / real_part(rho); }

  KOKKOS_INLINE_FUNCTION void rotate(Progress& progress) {
    const double square = real_part(q_dot_y) / real_part(rho);
    step = 0;
    if (!is_finite(q_dot_y) || !is_finite(z_dot_q) || !is_finite(rho)) return progress.fail(Outcome::not_finite);
    if (!(square >= -epsilon<Scalar> * (delta() * delta() + gamma * gamma))) return progress.fail(Outcome::indefinite);
    const double next_gamma = std::sqrt(larger(square, 0.0));
    const double unrotated = cosine * delta() - last_cosine * sine * gamma;
    column[0] = std::hypot(unrotated, next_gamma);
    column[1] = sine * delta() + last_cosine * cosine * gamma;
    column[2] = last_sine * gamma;
    // ‖Ar‖ / ‖A‖‖r‖ vanishes at the least-squares solution of a system that has no other. Rounding costs x about ε over
    // its square (Sleijpen, van der Vorst and Modersitzki, SIMAX 22, 2000), so further steps would diverge. With the ε
    // of `float`, the test would stop ordinary systems too.
    lanczos_norm = larger(lanczos_norm, std::hypot(delta(), next_gamma));
    if (!(std::hypot(unrotated, cosine * next_gamma) > 10 * std::sqrt(epsilon<double>) * lanczos_norm))
      return progress.fail(Outcome::least_squares);
    last_cosine = cosine;
    last_sine = sine;
    cosine = unrotated / column[0];
    sine = next_gamma / column[0];
    gamma = next_gamma;
    step = cosine * eta;
    eta *= -sine;
    latest = 1 - latest;
  }
};

template <class Scalar>
class Minres final : public Method<Scalar> {
 public:
  using Real = RealOf<Scalar>;
  using Scalars = MinresScalars<Scalar>;

  explicit Minres(const Partition& partition)
      : size_(partition.locally_owned_size()),
        z_(partition),
        q_(partition),
        y_(partition),
        v_(partition.context(), 2 * size_),
        w_(partition.context(), 2 * size_),
        scalars_(partition.context(), 1) {}

  void start(const Cycle<Scalar>& cycle, double /*norm*/) override {
    const VectorKernels<Scalar> kernels(z_.partition());
    fill(z_.context(), scalars_.data(), 1, Scalars());
    kernels.copy(v_.data(), cycle.residual.data());
    for (Scalar* vector : {v_.data() + size_, w_.data(), w_.data() + size_}) kernels.fill(vector, 0);
    cycle.preconditioner.apply_to_normalized(z_, cycle.residual, {&scalars_.data()->rho, cycle.residual.data()});
    sum_over_ranks(z_.context(), &scalars_.data()->rho, 1);
  }

  // Beside the two operators, a step reads or writes 16 vectors: 4 to orthogonalise q, and 12 for w, e, r, v and z.
  void step(const Cycle<Scalar>& cycle, int /*index*/) override {
    cycle.replay.run(z_.context(), [&] {
      Scalars* scalars = scalars_.data();
      cycle.matrix.apply(q_, z_, {&scalars->z_dot_q, z_.data()});  // q = Az
      sum_over_ranks(z_.context(), &scalars->z_dot_q, 1);
      orthogonalize();                                                                   // q -= δ v + γ v_old
      cycle.preconditioner.apply_to_normalized(y_, q_, {&scalars->q_dot_y, q_.data()});  // y = M⁻¹q
      sum_over_ranks(z_.context(), &scalars->q_dot_y, 1);
      update_vectors(cycle.correction.data(), cycle.residual.data(), cycle.progress);
    });
  }

  void orthogonalize() {
    const Scalars* scalars = scalars_.data();
    const Scalar* v = v_.data();
    Scalar* q = q_.data();
    const std::size_t size = size_;
    for_each(
        z_.context(), "kola::MINRES::orthogonalize", z_.locally_owned_size(), KOLA_LAMBDA(Offset i) {
          q[i] -= static_cast<Real>(scalars->delta()) * v[scalars->latest * size + i] +
                  static_cast<Real>(scalars->gamma) * v[(1 - scalars->latest) * size + i];
        });
  }

  /// The new v and w take the places of the oldest.
  void update_vectors(Scalar* e, Scalar* r, Progress* progress) {
    using Sum = Sums<double>;
    Scalars* scalars = scalars_.data();
    const Scalar* q = q_.data();
    const Scalar* y = y_.data();
    Scalar* z = z_.data();
    Scalar* v = v_.data();
    Scalar* w = w_.data();
    const std::size_t size = size_;
    for_each(
        z_.context(), "kola::MINRES::rotate", 1, KOLA_LAMBDA(Offset) { scalars->rotate(*progress); });
    const auto update = KOLA_LAMBDA(Offset i, Sum & squares) {
      const Scalars& n = *scalars;
      const std::size_t oldest = n.latest * size + i;
      const Wide<Scalar> direction =
          (widen(z[i]) - n.column[1] * widen(w[(1 - n.latest) * size + i]) - n.column[2] * widen(w[oldest])) /
          n.column[0];
      w[oldest] = Scalar(direction);
      e[i] += Scalar(n.step * direction);
      r[i] = Scalar(n.sine * n.sine * widen(r[i]) - n.step / n.column[0] * widen(q[i]));
      v[oldest] = Scalar(widen(q[i]) / n.gamma);
      z[i] = Scalar(widen(y[i]) / n.gamma);
      squares[0] += squared_magnitude(r[i]);
    };
    reduce_over_ranks<Sum>(
        z_.context(), "kola::MINRES::update_vectors", z_.locally_owned_size(), update, KOLA_LAMBDA(const Sum& squares) {
          progress->complete_step(std::sqrt(squares[0]), scalars->gamma > 0 ? Outcome::running : Outcome::breakdown);
        });
  }

 private:
  std::size_t size_;
  WorkVector<Scalar> z_, q_, y_;
  Array<Scalar> v_, w_;  ///< Two of each.
  Array<Scalars> scalars_;
};

}  // namespace
}  // namespace detail

template <class Scalar>
SolverMinRes<Scalar>::SolverMinRes(const Control& control)
    : KrylovSolver<Scalar>(detail::make_iteration<Scalar, detail::Minres<Scalar>>("minres", control)) {}

KOLA_INSTANTIATE(SolverMinRes);

}  // namespace kola
