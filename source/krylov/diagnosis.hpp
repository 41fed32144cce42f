// Decides whether a solve stalls because its matrix is singular, and which x to return if so. The iterates of an
// inconsistent system drift along a null vector, so the candidate for one is the current iterate minus the best.
#pragma once

#include "krylov/free_motion_search.hpp"
#include "krylov/iterates.hpp"
#include "krylov/stagnation_detector.hpp"

namespace kola::detail {

/// It allocates nothing until a solve shows a symptom. All members are collective.
template <class Scalar>
class Diagnosis {
 public:
  Diagnosis(const Iteration<Scalar>& method, System<Scalar>& matrix, ApproximateInverse<Scalar>& preconditioner,
            ConvergenceTest<Scalar>& test, Iterates<Scalar>& iterates, const Report& report, const Deadline& deadline)
      : method_(method),
        matrix_(matrix),
        preconditioner_(preconditioner),
        kernels_(matrix.range()),
        test_(test),
        iterates_(iterates),
        report_(report),
        deadline_(deadline),
        is_finished_(!method.detects_singularity) {}

  /// Whether a null vector has been found and conclude() not yet called.
  bool has_null_vector() const { return !is_finished_ && search_ && search_->is_found(); }

  /// Inspects x + factor × correction, whose residual is estimated at `norm`.
  void inspect_within_cycle(const Vector<Scalar>& correction, double factor, double norm, Symptom symptom) {
    const bool is_new_best = symptom == Symptom::plateau || norm <= iterates_.best_residual().norm_to_correct / 10;
    if (is_finished_ || (!is_new_best && !may_be_drift(kernels_.norm(correction.data()) * factor, norm))) return;
    FreeMotionSearch<Scalar>& search = this->search();
    kernels_.combine(search.vector.data(), 1, iterates_.x.data(), factor, correction.data());
    if (!is_new_best) {
      if (!test_drift(search.vector) && search.is_nearly_null(is_hermitian())) search_from(search.vector);
      return;
    }
    search.invalidate();
    const Measurement residual = test_.measure(search.vector, search.image);
    iterates_.keep_if_best(search.vector, residual);
    if (symptom == Symptom::plateau && residual.finite && !residual.is_at_floor) search_from(search.image);
  }

  /// Inspects the iterate that a cycle gave. `passes_only_by_floor` if its residual is at a floor above the tolerance.
  void inspect_after_cycle(const Vector<Scalar>& iterate, const Measurement& residual, bool passes_only_by_floor) {
    if (is_finished_ || has_null_vector() || test_drift(iterate) || !test_.may_be_null_vector(residual)) return;
    kernels_.copy(search_->vector.data(), iterate.data());
    if (!search_->test_vector() && passes_only_by_floor && search_->is_nearly_null(is_hermitian()))
      search_from(search_->vector);
  }

  /// Runs the full search, at most once in a solve. `r` is the residual of a stalled iterate, or a nearly null vector.
  void search_from(const Vector<Scalar>& r) {
    if (is_finished_ || std::exchange(has_searched_, true)) return;
    search().search(r, is_hermitian(), method_.control.max_iterations - report_.iterations);
  }

  /// Once a null vector is found: makes x the solution, or the nearest to one, and sets `r` as ConvergenceTest::measure
  /// does. Returns whether the system is inconsistent.
  bool conclude(Vector<Scalar>& r) {
    is_finished_ = true;
    iterates_.restore_best();
    Vector<Scalar>& x = iterates_.x;
    Measurement& residual = iterates_.residual;
    if (test_.may_be_null_vector(residual)) {
      kernels_.fill(x.data(), 0);  // the rest of x is lost in the rounding of its null component
      search_->inverse_iteration_step();
    }
    search_->project_out(x);
    residual = test_.measure(x, r);
    for (bool is_done = !is_hermitian(); !is_done && !test_.accepts(residual);) {
      const Measurement before = residual;
      is_done = search_->solve_least_squares(x, r, residual.tolerance, report_.iterations);
      residual = test_.measure(x, r);
      is_done = is_done || !residual.is_better_than(before, 0.5);
    }
    const bool is_inconsistent = !residual.is_at_floor && (!is_hermitian() || search_->inconsistency(r) > 1);
    if (test_.may_be_null_vector(residual) || !(test_.relative(residual.norm) <= 1)) {
      kernels_.fill(x.data(), 0);
      residual = test_.measure(x, r);
    }
    return is_inconsistent;
  }

  const Vector<Scalar>& free_motion() const { return search_->vector; }

  /// Under CG and MINRES it is assumed, which also covers a matrix whose Dirichlet columns were kept.
  bool is_hermitian() const {
    return report_.solver == "cg" || report_.solver == "minres" ||
           (matrix_.assembled() != nullptr && !matrix_.assembled()->inspection().asymmetric_entry().found());
  }

 private:
  FreeMotionSearch<Scalar>& search() {
    if (!search_) search_.emplace(method_, matrix_, preconditioner_, test_.floors(), deadline_);
    return *search_;
  }

  /// A cheap necessary test for a drift e along a null vector: ‖r‖ ≤ 100 √ε max|aᵢᵢ| ‖e‖. The factor is empirical.
  bool may_be_drift(double correction, double residual) const {
    const double largest = row_kinds_of(matrix_).census.free_diagonal.most;
    return largest == 0 || residual <= 100 * std::sqrt(epsilon<Scalar>) * largest * correction;
  }

  /// Whether this iterate minus the best one is a null vector.
  bool test_drift(const Vector<Scalar>& iterate) {
    kernels_.combine(search().vector.data(), 1, iterate.data(), -1, iterates_.best().data());
    return search_->test_vector();
  }

  const Iteration<Scalar>& method_;
  System<Scalar>& matrix_;
  ApproximateInverse<Scalar>& preconditioner_;
  VectorKernels<Scalar> kernels_;
  ConvergenceTest<Scalar>& test_;
  Iterates<Scalar>& iterates_;
  const Report& report_;
  const Deadline& deadline_;
  std::optional<FreeMotionSearch<Scalar>> search_;
  bool is_finished_;
  bool has_searched_ = false;
};

}  // namespace kola::detail
