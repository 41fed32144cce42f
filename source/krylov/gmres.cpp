// Restarted GMRES (Saad and Schultz, SISC 7, 1986) and its flexible form (Saad, SISC 14, 1993), both
// preconditioned from the right. Classical Gram-Schmidt runs twice: that is as stable as the modified form,
// and takes the inner products of a pass together.
//
//   A M⁻¹Vⱼ = Vⱼ₊₁Hⱼ (Arnoldi),  y = argmin ‖ ‖r‖e₁ − Hⱼy ‖,  e = M⁻¹Vⱼy.
//
// The flexible form stores Zⱼ = M⁻¹Vⱼ, and takes e = Zⱼy.
#include <kola/krylov/solvers.hpp>

#include "base/instantiate.hpp"
#include "krylov/hessenberg.hpp"
#include "krylov/iteration.hpp"
#include "krylov/options.hpp"
#include "vector/basis.hpp"

namespace kola {
namespace detail {
namespace {

template <class Scalar>
class GMRES final : public Method<Scalar> {
 public:
  GMRES(const Partition& partition, GMRESOptions options, bool flexible)
      : restart_(static_cast<int>(std::min<GlobalIndex>(options.restart, partition.size()))),
        flexible_(flexible),
        kernels_(partition),
        v_(partition),
        z_(partition),
        basis_(partition, restart_),
        preconditioned_(partition, flexible ? restart_ : 0),
        numbers_(v_.context(), Hessenberg<Scalar>::size(restart_)),
        hessenberg_{restart_, numbers_.data()} {}

  int longest_cycle() const override { return restart_; }

  void start(const Cycle<Scalar>& /*cycle*/, double norm) override {
    fill<Wide<Scalar>>(v_.context(), hessenberg_.rhs(), 1, norm);
    fill<Wide<Scalar>>(v_.context(), hessenberg_.next_norm(), 1, norm);
  }

  void step(const Cycle<Scalar>& cycle, int j) override {
    Vector<Scalar>& w = cycle.residual;
    extend_basis(w.data(), j);  // vⱼ = w / ‖w‖
    cycle.replay.run(v_.context(), [&] {
      cycle.preconditioner.apply_to_normalized(z_, v_, {});  // z = M⁻¹vⱼ
      cycle.matrix.apply(w, z_, {});                         // w = Az
    });
    if (flexible_) kernels_.copy(preconditioned_[j], z_.data());
    orthogonalize(w.data(), j, cycle.progress);  // w ⊥ v₀ … vⱼ
  }

  void update_correction(const Cycle<Scalar>& cycle, int steps) override {
    if (steps == 0) return;
    const Hessenberg<Scalar> hessenberg = hessenberg_;
    const auto combination = (flexible_ ? preconditioned_ : basis_).combine(hessenberg.solution(), steps);
    Scalar* sum = flexible_ ? cycle.correction.data() : v_.data();
    for_each(
        v_.context(), "kola::GMRES::solve_least_squares", 1, KOLA_LAMBDA(Offset) { hessenberg.solve(steps); });
    for_each(
        v_.context(), "kola::GMRES::combine", v_.locally_owned_size(),
        KOLA_LAMBDA(Offset i) { sum[i] = combination[i]; });
    if (!flexible_) cycle.preconditioner.apply(cycle.correction, v_, {});
  }

  /// vⱼ also goes to a fixed place, so that one graph serves every step.
  void extend_basis(const Scalar* w, int j) {
    const Wide<Scalar>* norm = hessenberg_.next_norm();
    Scalar* stored = basis_[j];
    Scalar* v = v_.data();
    for_each(
        v_.context(), "kola::GMRES::extend_basis", v_.locally_owned_size(),
        KOLA_LAMBDA(Offset i) { stored[i] = v[i] = Scalar(widen(w[i]) / real_part(*norm)); });
  }

  void orthogonalize(Scalar* w, int j, Progress* progress) {
    using Sum = Sums<double>;
    const Hessenberg<Scalar> hessenberg = hessenberg_;
    const auto first_pass = basis_.combine(hessenberg.column(j), j + 1);
    const auto second_pass = basis_.combine(hessenberg.second_pass(), j + 1);
    basis_.project(w, j + 1, hessenberg.column(j));
    for_each(
        v_.context(), "kola::GMRES::subtract", v_.locally_owned_size(),
        KOLA_LAMBDA(Offset i) { w[i] -= first_pass[i]; });
    basis_.project(w, j + 1, hessenberg.second_pass());
    reduce_over_ranks<Sum>(
        v_.context(), "kola::GMRES::subtract_and_measure", v_.locally_owned_size(),
        KOLA_LAMBDA(Offset i, Sum & squares) {
          w[i] -= second_pass[i];
          squares[0] += squared_magnitude(w[i]);
        },
        KOLA_LAMBDA(const Sum& squares) { hessenberg.add_column(j, std::sqrt(squares[0]), *progress); });
  }

 private:
  int restart_;
  bool flexible_;
  VectorKernels<Scalar> kernels_;
  WorkVector<Scalar> v_, z_;
  Basis<Scalar> basis_;
  Basis<Scalar> preconditioned_;
  Array<Wide<Scalar>> numbers_;
  Hessenberg<Scalar> hessenberg_;
};

}  // namespace
}  // namespace detail

using namespace detail;

template <class Scalar>
SolverGMRES<Scalar>::SolverGMRES(const Control& control, const GMRESOptions& options)
    : KrylovSolver<Scalar>(make_iteration<Scalar, GMRES<Scalar>>("gmres", control, checked(options), false)) {}

template <class Scalar>
SolverFGMRES<Scalar>::SolverFGMRES(const Control& control, const GMRESOptions& options)
    : KrylovSolver<Scalar>(make_iteration<Scalar, GMRES<Scalar>>("fgmres", control, checked(options), true)) {}

KOLA_INSTANTIATE(SolverGMRES);
KOLA_INSTANTIATE(SolverFGMRES);

}  // namespace kola
