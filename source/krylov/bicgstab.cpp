// BiCGStab (van der Vorst, SISC 13, 1992), preconditioned from the right.
#include <kola/krylov/solvers.hpp>

#include "base/instantiate.hpp"
#include "device/launch.hpp"
#include "krylov/iteration.hpp"

namespace kola {
namespace detail {
namespace {

template <class Scalar>
struct BicgstabNumbers {
  using Number = Wide<Scalar>;

  Number rho = 0;  ///< shadow·r
  Number shadow_dot_v = 0;
  Number with_t[2] = {};  ///< r·t and t·t
  Number beta = 0;
  Number last_omega = 0;
  bool stopped_halfway = false;  ///< e has yet to advance by α along y.

  KOKKOS_INLINE_FUNCTION Number alpha() const { return rho / shadow_dot_v; }
  KOKKOS_INLINE_FUNCTION Number omega() const {
    return real_part(with_t[1]) == 0 ? Number(0) : conjugate(with_t[0]) / real_part(with_t[1]);
  }

  KOKKOS_INLINE_FUNCTION void end_half_step(double norm, Progress& progress) {
    if (!is_finite(shadow_dot_v)) return progress.fail(Outcome::not_finite);
    if (!(norm <= progress.ceiling)) return progress.fail(Outcome::breakdown);  // shadow·v vanished
    stopped_halfway = norm <= progress.target;
    if (stopped_halfway) progress.complete_step(norm);
  }

  KOKKOS_INLINE_FUNCTION void end_step(double norm, const Number& next_rho, Progress& progress) {
    last_omega = omega();
    beta = next_rho / shadow_dot_v / last_omega;
    rho = next_rho;
    const bool broke_down = !is_finite(beta) || magnitude(rho) <= epsilon<Scalar> * epsilon<Scalar> * norm;
    progress.complete_step(norm, broke_down ? Outcome::breakdown : Outcome::running);
  }
};

template <class Scalar>
class Bicgstab final : public Method<Scalar> {
 public:
  using Numbers = BicgstabNumbers<Scalar>;

  explicit Bicgstab(const Partition& partition)
      : shadow_(partition),
        p_(partition),
        v_(partition),
        y_(partition),
        z_(partition),
        t_(partition),
        numbers_(p_.context(), 1) {}

  void start(const Cycle<Scalar>& cycle, double norm) override {
    Numbers first;
    first.rho = norm * norm;
    fill(p_.context(), numbers_.data(), 1, first);
    shadow_ = cycle.residual;
    p_ = Scalar(0);
    v_ = Scalar(0);
  }

  // Beside the operators, a step moves 15 vectors: 4 to turn, 3 to descend and 8 to stabilise.
  void step(const Cycle<Scalar>& cycle, int /*index*/) override {
    cycle.replay.run(p_.context(), [&] {
      Vector<Scalar>& r = cycle.residual;
      Numbers* numbers = numbers_.data();
      turn(r.data());                                                                 // p = r + β(p − ωv)
      cycle.preconditioner.apply(y_, p_, {});                                         // y = M⁻¹p
      cycle.matrix.apply(v_, y_, {shadow_.data(), nullptr, &numbers->shadow_dot_v});  // v = Ay
      descend(r.data(), cycle.progress);                                              // r -= αv, ‖r‖
      cycle.preconditioner.apply(z_, r, {});                                          // z = M⁻¹r
      cycle.matrix.apply(t_, z_, {r.data(), t_.data(), numbers->with_t});             // t = Az
      stabilize(cycle.correction.data(), r.data(), cycle.progress);  // e += αy + ωz, r -= ωt, ‖r‖
    });
  }

  void finish(const Cycle<Scalar>& cycle, int /*steps*/) override {
    const Numbers* numbers = numbers_.data();
    const Scalar* y = y_.data();
    Scalar* e = cycle.correction.data();
    for_each(
        p_.context(), "kola::Bicgstab::finish", p_.locally_owned_size(), KOKKOS_LAMBDA(Offset i) {
          if (numbers->stopped_halfway) e[i] += Scalar(numbers->alpha()) * y[i];
        });
  }

  void turn(const Scalar* r) {
    const Numbers* numbers = numbers_.data();
    const Scalar* v = v_.data();
    Scalar* p = p_.data();
    for_each(
        p_.context(), "kola::Bicgstab::turn", p_.locally_owned_size(),
        KOKKOS_LAMBDA(Offset i) { p[i] = r[i] + Scalar(numbers->beta) * (p[i] - Scalar(numbers->last_omega) * v[i]); });
  }

  void descend(Scalar* r, Progress* progress) {
    using Sum = Sums<double>;
    Numbers* numbers = numbers_.data();
    const Scalar* v = v_.data();
    reduce<Sum>(
        p_.context(), "kola::Bicgstab::descend", p_.locally_owned_size(),
        KOKKOS_LAMBDA(Offset i, Sum & squares) {
          r[i] -= Scalar(numbers->alpha()) * v[i];
          squares[0] += squared_magnitude(r[i]);
        },
        KOKKOS_LAMBDA(const Sum& squares) { numbers->end_half_step(std::sqrt(squares[0]), *progress); });
  }

  void stabilize(Scalar* e, Scalar* r, Progress* progress) {
    using Products = Sums<Wide<Scalar>, 2>;
    Numbers* numbers = numbers_.data();
    const Scalar *shadow = shadow_.data(), *y = y_.data(), *z = z_.data(), *t = t_.data();
    reduce<Products>(
        p_.context(), "kola::Bicgstab::stabilize", p_.locally_owned_size(),
        KOKKOS_LAMBDA(Offset i, Products & products) {
          const Scalar omega(numbers->omega());
          const Scalar advanced = e[i] + Scalar(numbers->alpha()) * y[i] + omega * z[i];
          const Scalar residual = r[i] - omega * t[i];
          products[0] += squared_magnitude(residual);
          products[1] += inner(shadow[i], residual);
          e[i] = advanced;
          r[i] = residual;
        },
        KOKKOS_LAMBDA(const Products& products) {
          numbers->end_step(std::sqrt(real_part(products[0])), products[1], *progress);
        });
  }

 private:
  WorkVector<Scalar> shadow_, p_, v_, y_, z_, t_;
  Array<Numbers> numbers_;
};

}  // namespace
}  // namespace detail

template <class Scalar>
SolverBicgstab<Scalar>::SolverBicgstab(const Control& control)
    : KrylovSolver<Scalar>(detail::make_iteration<Scalar, detail::Bicgstab<Scalar>>("bicgstab", control)) {}

KOLA_INSTANTIATE(SolverBicgstab);

}  // namespace kola
