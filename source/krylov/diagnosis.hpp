// Whether a solve that is not going well has a singular system on its hands, and what x to return if so.
#pragma once

#include "krylov/free_motion_search.hpp"
#include "krylov/iterates.hpp"
#include "krylov/stagnation_detector.hpp"

namespace kola::detail {

/// It allocates nothing until a solve gives it cause. All members are collective.
template <class Scalar>
class Diagnosis {
 public:
  Diagnosis(const Iteration<Scalar>& method, Action<Scalar>& matrix, Action<Scalar>& preconditioner,
            ConvergenceTest<Scalar>& test, Iterates<Scalar>& iterates, const Report& report, const Deadline& deadline)
      : method_(method),
        matrix_(matrix),
        preconditioner_(preconditioner),
        kernels_(matrix.range()),
        test_(test),
        iterates_(iterates),
        report_(report),
        deadline_(deadline),
        is_over_(!method.diagnoses) {}

  /// Whether a null vector has been found that conclude() has yet to see.
  bool has_null_vector() const { return !is_over_ && search_ && search_->is_found(); }

  /// Within a cycle, looks at x + factor × correction, whose residual is estimated at `norm`.
  void inspect_within_cycle(const Vector<Scalar>& correction, double factor, double norm, Symptom symptom) {
    const bool is_new_best = symptom == Symptom::plateau || norm <= iterates_.best_residual().norm_to_correct / 10;
    if (is_over_ || (!is_new_best && !may_be_drift(kernels_.norm(correction.data()) * factor, norm))) return;
    FreeMotionSearch<Scalar>& search = this->search();
    kernels_.combine(search.vector.data(), 1, iterates_.x.data(), factor, correction.data());
    if (!is_new_best) {
      if (!test_drift(search.vector) && search.is_promising(is_hermitian())) search_from(search.vector);
      return;
    }
    search.forget_vector();
    const Measurement residual = test_.measure(search.vector, search.image);
    iterates_.keep_if_best(search.vector, residual);
    if (symptom == Symptom::plateau && residual.finite && !residual.is_at_floor) search_from(search.image);
  }

  /// After a cycle, looks at the iterate that it gave. Only its floor may excuse a residual that `is_excused`.
  void inspect_after_cycle(const Vector<Scalar>& iterate, const Measurement& residual, bool is_excused) {
    if (is_over_ || has_null_vector() || test_drift(iterate) || !test_.may_be_null_vector(residual)) return;
    kernels_.copy(search_->vector.data(), iterate.data());
    if (!search_->test_vector() && is_excused && search_->is_promising(is_hermitian())) search_from(search_->vector);
  }

  /// Searches in earnest, once in a solve. `r` is the residual of an iterate that has stalled, or a promising vector.
  void search_from(const Vector<Scalar>& r) {
    if (is_over_ || std::exchange(has_searched_, true)) return;
    search().search(r, is_hermitian(), method_.control.max_iterations - report_.iterations);
  }

  /// Given a finding, makes x a solution as far as there is one, and sets `r` as ConvergenceTest::measure does. Returns
  /// whether the system has none.
  bool conclude(Vector<Scalar>& r) {
    is_over_ = true;
    iterates_.restore_best();
    Vector<Scalar>& x = iterates_.x;
    Measurement& residual = iterates_.residual;
    if (test_.may_be_null_vector(residual)) {
      kernels_.fill(x.data(), 0);  // what else it held is lost in the drift
      search_->sharpen();
    }
    search_->remove_from(x);
    residual = test_.measure(x, r);
    for (bool is_done = !is_hermitian(); !is_done && !test_.accepts(residual);) {
      const Measurement before = residual;
      is_done = search_->solve_for_the_rest(x, r, residual.tolerance, report_.iterations);
      residual = test_.measure(x, r);
      is_done = is_done || !residual.is_better_than(before, 0.5);
    }
    const bool is_inconsistent = !residual.is_at_floor && (!is_hermitian() || search_->imbalance(r) > 1);
    if (test_.may_be_null_vector(residual) || !(test_.relative(residual.norm) <= 1)) {
      kernels_.fill(x.data(), 0);
      residual = test_.measure(x, r);
    }
    return is_inconsistent;
  }

  const Vector<Scalar>& free_motion() const { return search_->vector; }

  /// The methods that need symmetry vouch for it, also of a matrix whose Dirichlet columns were kept.
  bool is_hermitian() const {
    return report_.solver == "cg" || report_.solver == "minres" ||
           (matrix_.assembled() != nullptr && !matrix_.assembled()->inspection().asymmetric_entry().found());
  }

 private:
  FreeMotionSearch<Scalar>& search() {
    if (!search_) search_.emplace(method_, matrix_, preconditioner_, test_.floors(), deadline_);
    return *search_;
  }

  /// A correction that drifts along a null vector outgrows the residual. Most that do not are told by that alone.
  bool may_be_drift(double correction, double residual) const {
    const double largest = row_kinds_of(matrix_).census.free_diagonal.most;
    return largest == 0 || residual <= 100 * std::sqrt(epsilon<Scalar>) * largest * correction;
  }

  /// Tests the way from the best iterate to this one.
  bool test_drift(const Vector<Scalar>& iterate) {
    kernels_.combine(search().vector.data(), 1, iterate.data(), -1, iterates_.best().data());
    return search_->test_vector();
  }

  const Iteration<Scalar>& method_;
  Action<Scalar>& matrix_;
  Action<Scalar>& preconditioner_;
  VectorKernels<Scalar> kernels_;
  ConvergenceTest<Scalar>& test_;
  Iterates<Scalar>& iterates_;
  const Report& report_;
  const Deadline& deadline_;
  std::optional<FreeMotionSearch<Scalar>> search_;
  bool is_over_;
  bool has_searched_ = false;
};

}  // namespace kola::detail
