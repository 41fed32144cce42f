// BiCGStab (van der Vorst, SISC 13, 1992), preconditioned from the right, with the shadow residual r̂ = r₀:
//
//   p = r + β(p − ωv),  y = M⁻¹p,  v = Ay,  α = ρ / r̂·v,  s = r − αv,  z = M⁻¹s,  t = Az,  ω = t·s / t·t,
//   e += αy + ωz,  r = s − ωt,  ρ = r̂·r,  β = (ρ / ρ_old)(α / ω).
//
// s is stored in r. The half step needs no convergence test: s = 0 gives ω = 0, and the second half changes nothing.
#include <kola/krylov/solvers.hpp>

#include "base/instantiate.hpp"
#include "krylov/iteration.hpp"
#include "parallel/reductions.hpp"

namespace kola {
namespace detail {
namespace {

template <class Scalar>
struct BicgstabScalars {
  using Number = Wide<Scalar>;

  Number rho = 0;  ///< shadow·r
  Number shadow_dot_v = 0;
  Number omega_dots[3] = {};  ///< s·t, t·t and s·s
  Number beta = 0;
  Number omega = 0;

  /// Zero if shadow·v has vanished. The step then only minimises ‖r − ωt‖, and ends as a breakdown.
  KOKKOS_INLINE_FUNCTION Number alpha() const {
    const Number quotient = rho / shadow_dot_v;
    return is_finite(quotient) ? quotient : Number(0);
  }
  /// The minimiser of ‖s − ωt‖, kept away from zero, where the next β would not exist (Sleijpen and van der
  /// Vorst, Numer. Algorithms 10, 1995).
  KOKKOS_INLINE_FUNCTION void choose_omega() {
    constexpr double least_cosine = 1e-2;  // between s and t; empirical, and far below the paper's 0.7
    const double t_norm = std::sqrt(real_part(omega_dots[1]));
    const double least = least_cosine * std::sqrt(real_part(omega_dots[2])) * t_norm;
    const double size = magnitude(omega_dots[0]);
    const Number t_dot_s = size >= least ? conjugate(omega_dots[0])
                           : size > 0    ? conjugate(omega_dots[0]) * (least / size)
                                         : Number(least);
    omega = t_norm == 0 ? Number(0) : t_dot_s / real_part(omega_dots[1]);
  }

  KOKKOS_INLINE_FUNCTION void end_step(double norm, const Number& next_rho, Progress& progress) {
    beta = next_rho / shadow_dot_v / omega;
    rho = next_rho;
    const bool broke_down = !is_finite(beta) || magnitude(rho) <= epsilon<Scalar> * epsilon<Scalar> * norm;
    progress.complete_step(norm, broke_down ? Outcome::breakdown : Outcome::running);
  }
};

template <class Scalar>
class Bicgstab final : public Method<Scalar> {
 public:
  using Scalars = BicgstabScalars<Scalar>;

  explicit Bicgstab(const Partition& partition)
      : shadow_(partition),
        p_(partition),
        v_(partition),
        y_(partition),
        z_(partition),
        t_(partition),
        scalars_(p_.context(), 1) {}

  void start(const Cycle<Scalar>& cycle, double norm) override {
    Scalars first;
    first.rho = norm * norm;
    fill(p_.context(), scalars_.data(), 1, first);
    shadow_ = cycle.residual;
    p_ = Scalar(0);
    v_ = Scalar(0);
  }

  // Beside the operators, a step reads or writes 15 vectors: 4 to update p, 3 for s, and 8 for e and r.
  void step(const Cycle<Scalar>& cycle, int /*index*/) override {
    cycle.replay.run(p_.context(), [&] {
      Vector<Scalar>& r = cycle.residual;
      Scalars* scalars = scalars_.data();
      update_p(r.data());                                                    // p = r + β(p − ωv)
      cycle.preconditioner.apply_to_normalized(y_, p_, {});                  // y = M⁻¹p
      cycle.matrix.apply(v_, y_, {&scalars->shadow_dot_v, shadow_.data()});  // v = Ay
      sum_over_ranks(p_.context(), &scalars->shadow_dot_v, 1);
      update_s(r.data());                                                      // s = r − αv
      cycle.preconditioner.apply_to_normalized(z_, r, {});                     // z = M⁻¹s
      cycle.matrix.apply(t_, z_, {scalars->omega_dots, r.data(), t_.data()});  // t = Az
      sum_over_ranks(p_.context(), scalars->omega_dots, 3);
      update_e_and_r(cycle.correction.data(), r.data(), cycle.progress);  // e += αy + ωz, r = s − ωt, ‖r‖
    });
  }

  void update_p(const Scalar* r) {
    const Scalars* scalars = scalars_.data();
    const Scalar* v = v_.data();
    Scalar* p = p_.data();
    for_each(
        p_.context(), "kola::Bicgstab::update_p", p_.locally_owned_size(),
        KOLA_LAMBDA(Offset i) { p[i] = r[i] + Scalar(scalars->beta) * (p[i] - Scalar(scalars->omega) * v[i]); });
  }

  void update_s(Scalar* r) {
    using Sum = Sums<double>;
    Scalars* scalars = scalars_.data();
    const Scalar* v = v_.data();
    reduce<Sum>(
        p_.context(), "kola::Bicgstab::update_s", p_.locally_owned_size(),
        KOLA_LAMBDA(Offset i, Sum & squares) {
          r[i] -= Scalar(scalars->alpha()) * v[i];
          squares[0] += squared_magnitude(r[i]);
        },
        KOLA_LAMBDA(const Sum& squares) { scalars->omega_dots[2] = squares[0]; });
  }

  void update_e_and_r(Scalar* e, Scalar* r, Progress* progress) {
    using Products = Sums<Wide<Scalar>, 2>;
    Scalars* scalars = scalars_.data();
    const Scalar *shadow = shadow_.data(), *y = y_.data(), *z = z_.data(), *t = t_.data();
    for_each(
        p_.context(), "kola::Bicgstab::choose_omega", 1, KOLA_LAMBDA(Offset) { scalars->choose_omega(); });
    reduce_over_ranks<Products>(
        p_.context(), "kola::Bicgstab::update_e_and_r", p_.locally_owned_size(),
        KOLA_LAMBDA(Offset i, Products & products) {
          const Scalar omega(scalars->omega);
          const Scalar correction = e[i] + Scalar(scalars->alpha()) * y[i] + omega * z[i];
          const Scalar residual = r[i] - omega * t[i];
          products[0] += squared_magnitude(residual);
          products[1] += inner(shadow[i], residual);
          e[i] = correction;
          r[i] = residual;
        },
        KOLA_LAMBDA(const Products& products) {
          scalars->end_step(std::sqrt(real_part(products[0])), products[1], *progress);
        });
  }

 private:
  WorkVector<Scalar> shadow_, p_, v_, y_, z_, t_;
  Array<Scalars> scalars_;
};

}  // namespace
}  // namespace detail

template <class Scalar>
SolverBicgstab<Scalar>::SolverBicgstab(const Control& control)
    : KrylovSolver<Scalar>(detail::make_iteration<Scalar, detail::Bicgstab<Scalar>>("bicgstab", control)) {}

KOLA_INSTANTIATE(SolverBicgstab);

}  // namespace kola
