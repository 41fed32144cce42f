#pragma once

#include <optional>

#include "krylov/convergence_test.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {

/// The caller's x, and a copy of the best iterate whenever that is another. All members are collective.
template <class Scalar>
class Iterates {
 public:
  explicit Iterates(Vector<Scalar>& solution) : x(solution), kernels_(solution.partition()) {}

  const Vector<Scalar>& best() const {
    if (has_better()) return *copy_;
    return x;
  }
  const Measurement& best_residual() const { return has_better() ? copy_residual_ : residual; }

  void keep_if_best(const Vector<Scalar>& iterate, const Measurement& measured) {
    if (measured.finite && measured.is_better_than(best_residual())) keep(iterate, measured);
  }

  /// Sets x. If the old x was better, a copy of it is kept, unless `discards_old`.
  void set_current(const Vector<Scalar>& iterate, const Measurement& measured, bool discards_old) {
    if (!discards_old && !has_better() && residual.is_better_than(measured)) keep(x, residual);
    kernels_.copy(x.data(), iterate.data());
    residual = measured;
  }

  void restore_best() {
    if (has_better()) set_current(*copy_, copy_residual_, true);
    copy_.reset();
  }

  Vector<Scalar>& x;
  Measurement residual;  ///< Of x.

 private:
  bool has_better() const { return copy_ && copy_residual_.is_better_than(residual); }

  void keep(const Vector<Scalar>& iterate, const Measurement& measured) {
    if (!copy_) copy_.emplace(WorkVector<Scalar>::on_all_ranks(x.partition()));
    kernels_.copy(copy_->data(), iterate.data());
    copy_residual_ = measured;
  }

  VectorKernels<Scalar> kernels_;
  std::optional<WorkVector<Scalar>> copy_;
  Measurement copy_residual_;
};

}  // namespace kola::detail
