// BiCGStab (van der Vorst, SISC 13, 1992), preconditioned from the right. It needs no test at the half step: a
// residual that has vanished there gives ω = 0, and the step ends where its first half did.
#include <kola/krylov/solvers.hpp>

#include "base/instantiate.hpp"
#include "krylov/iteration.hpp"
#include "parallel/reductions.hpp"

namespace kola {
namespace detail {
namespace {

template <class Scalar>
struct BicgstabNumbers {
  using Number = Wide<Scalar>;

  Number rho = 0;  ///< shadow·r
  Number shadow_dot_v = 0;
  Number halfway[3] = {};  ///< r·t, t·t and r·r
  Number beta = 0;
  Number omega = 0;

  /// Zero if shadow·v has vanished. The step then only minimises, and ends as a breakdown.
  KOKKOS_INLINE_FUNCTION Number alpha() const {
    const Number quotient = rho / shadow_dot_v;
    return is_finite(quotient) ? quotient : Number(0);
  }
  /// The minimiser of ‖r − ωt‖, kept away from zero, where the next β would not exist (Sleijpen and van der
  /// Vorst, Numer. Algorithms 10, 1995).
  KOKKOS_INLINE_FUNCTION void choose_omega() {
    constexpr double least_cosine = 1e-2;
    const double t_norm = std::sqrt(real_part(halfway[1]));
    const double least = least_cosine * std::sqrt(real_part(halfway[2])) * t_norm;
    const double size = magnitude(halfway[0]);
    const Number product = size >= least ? conjugate(halfway[0])
                           : size > 0    ? conjugate(halfway[0]) * (least / size)
                                         : Number(least);
    omega = t_norm == 0 ? Number(0) : product / real_part(halfway[1]);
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
      turn(r.data());                                                        // p = r + β(p − ωv)
      cycle.preconditioner.apply(y_, p_, {});                                // y = M⁻¹p
      cycle.matrix.apply(v_, y_, {&numbers->shadow_dot_v, shadow_.data()});  // v = Ay
      sum_over_ranks(p_.context(), &numbers->shadow_dot_v, 1);
      descend(r.data());                                                    // r -= αv
      cycle.preconditioner.apply(z_, r, {});                                // z = M⁻¹r
      cycle.matrix.apply(t_, z_, {numbers->halfway, r.data(), t_.data()});  // t = Az
      sum_over_ranks(p_.context(), numbers->halfway, 3);
      stabilize(cycle.correction.data(), r.data(), cycle.progress);  // e += αy + ωz, r -= ωt, ‖r‖
    });
  }

  void turn(const Scalar* r) {
    const Numbers* numbers = numbers_.data();
    const Scalar* v = v_.data();
    Scalar* p = p_.data();
    for_each(
        p_.context(), "kola::Bicgstab::turn", p_.locally_owned_size(),
        KOLA_LAMBDA(Offset i) { p[i] = r[i] + Scalar(numbers->beta) * (p[i] - Scalar(numbers->omega) * v[i]); });
  }

  void descend(Scalar* r) {
    using Sum = Sums<double>;
    Numbers* numbers = numbers_.data();
    const Scalar* v = v_.data();
    reduce<Sum>(
        p_.context(), "kola::Bicgstab::descend", p_.locally_owned_size(),
        KOLA_LAMBDA(Offset i, Sum & squares) {
          r[i] -= Scalar(numbers->alpha()) * v[i];
          squares[0] += squared_magnitude(r[i]);
        },
        KOLA_LAMBDA(const Sum& squares) { numbers->halfway[2] = squares[0]; });
  }

  void stabilize(Scalar* e, Scalar* r, Progress* progress) {
    using Products = Sums<Wide<Scalar>, 2>;
    Numbers* numbers = numbers_.data();
    const Scalar *shadow = shadow_.data(), *y = y_.data(), *z = z_.data(), *t = t_.data();
    for_each(
        p_.context(), "kola::Bicgstab::choose_omega", 1, KOLA_LAMBDA(Offset) { numbers->choose_omega(); });
    reduce_over_ranks<Products>(
        p_.context(), "kola::Bicgstab::stabilize", p_.locally_owned_size(),
        KOLA_LAMBDA(Offset i, Products & products) {
          const Scalar omega(numbers->omega);
          const Scalar advanced = e[i] + Scalar(numbers->alpha()) * y[i] + omega * z[i];
          const Scalar residual = r[i] - omega * t[i];
          products[0] += squared_magnitude(residual);
          products[1] += inner(shadow[i], residual);
          e[i] = advanced;
          r[i] = residual;
        },
        KOLA_LAMBDA(const Products& products) {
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
