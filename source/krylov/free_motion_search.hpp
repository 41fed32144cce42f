// Searches for a null vector of A, with the method and the preconditioner of a solve that has stalled.
//
// If A x = b has no solution, its residual has a part that A M⁻¹ annihilates, and no Krylov method changes that part.
// So the iterates drift along a null vector of A, and M⁻¹r has a component along one too. From either start v,
//
//   solve A e = −A v,  v += e
//
// removes the other components, as fast as any consistent system converges. What is left is that null vector, or zero
// if A x = b has a solution after all. The thresholds in this file are empirical.
#pragma once

#include "base/deadline.hpp"
#include "krylov/iteration.hpp"
#include "krylov/null_vector.hpp"

namespace kola::detail {

/// All members are collective.
template <class Scalar>
class FreeMotionSearch {
 public:
  /// `floors` is scratch memory for a number a row.
  FreeMotionSearch(const Iteration<Scalar>& method, System<Scalar>& matrix, ApproximateInverse<Scalar>& preconditioner,
                   double* floors, const Deadline& deadline)
      : vector(WorkVector<Scalar>::on_all_ranks(matrix.range())),
        image(WorkVector<Scalar>::on_all_ranks(matrix.range())),
        method_(method),
        matrix_(matrix),
        preconditioner_(preconditioner),
        kernels_(matrix.range()),
        floors_(floors),
        deadline_(deadline) {}

  /// Whether `vector` is a null vector. Its part in the declared null space is removed first.
  bool test_vector() {
    if (matrix_.nullspace()) matrix_.nullspace().right->remove_from(vector.data());
    distance_ = null_distance<Scalar>(matrix_, vector, image, floors_);
    return is_found();
  }

  bool is_found() const { return distance_.is_null(); }

  /// Whether the vector last tested is so near one that a search would be quick. The smoothest deflections of a thin
  /// plate have as small an A v, but more energy vᴴA v.
  bool is_nearly_null(bool is_hermitian) const {
    constexpr double near = 100;
    return distance_.image <= near && (!is_hermitian || distance_.energy <= near);
  }

  /// Must follow any other use of `vector`.
  void invalidate() { distance_ = {}; }

  /// Searches from the vector last tested, or from a residual `r`, which may alias `vector` or `image`.
  void search(const Vector<Scalar>& r, bool is_hermitian, int most_iterations) {
    auto start = WorkVector<Scalar>::on_all_ranks(matrix_.range());
    auto scratch = WorkVector<Scalar>::on_all_ranks(matrix_.range());
    kernels_.copy(start.data(), r.data());
    preconditioner_.prepare();
    try_candidate(scratch, [&] { preconditioner_.apply(vector, start, {}); });
    // A preconditioner may project a null space out, as that for a saddle point does the constant pressure. A minimal
    // residual is then itself the null vector. Without symmetry, that holds only if most of the residual is kept.
    const bool starts_from_residual =
        !is_found() && try_candidate(scratch, [&] { kernels_.copy(vector.data(), start.data()); });
    const double least_share = starts_from_residual && !is_hermitian ? 0.5 : negligible_share;
    project_onto_null_space(preconditioner_, scratch, is_hermitian, least_share, most_iterations);
    // A generalised inverse, as multigrid has for a small matrix, finishes at once and projects out all null vectors.
    // The search is then repeated without the preconditioner.
    constexpr int exact_solve_iterations = 2, most_unpreconditioned = 200;
    if (is_found() || iterations_ > exact_solve_iterations) return;
    kernels_.copy(vector.data(), start.data());
    test_vector();
    const auto identity = LinearOperator<Scalar>::identity(matrix_.range());
    project_onto_null_space(*as_preconditioner(identity), scratch, is_hermitian, negligible_share,
                            smaller(most_iterations, most_unpreconditioned));
  }

  /// v = M⁻¹v, if that is nearer to a null vector. With exact factors, it removes what a v taken from x still holds of
  /// the solution.
  void inverse_iteration_step() {
    auto scratch = WorkVector<Scalar>::on_all_ranks(matrix_.range());
    preconditioner_.prepare();
    try_candidate(scratch, [&] { preconditioner_.apply(vector, scratch, {}); });
  }

  /// |vᴴr| over the bound on its error, for the residual last measured. Above 1, a Hermitian system is inconsistent.
  double inconsistency(const Vector<Scalar>& r) const {
    return magnitude(kernels_.inner_product(vector.data(), r.data())) / inner_product_error_bound(vector, r, floors_);
  }

  /// u −= (vᴴu / vᴴv) v
  void project_out(Vector<Scalar>& u) const {
    const double norm = kernels_.norm(vector.data());
    kernels_.combine(u.data(), 1, u.data(), -kernels_.inner_product(vector.data(), u.data()) / norm / norm,
                     vector.data());
  }

  /// For a Hermitian matrix: moves `x`, whose residual is `r`, towards the least-squares solution, and says whether it
  /// has gone as far as it can. Overwrites `r`.
  ///
  /// Further null vectors put that solution out of reach, and `x` then stays. So while the inconsistency is in doubt,
  /// it only goes far enough to decide that. Afterwards it gets no more iterations than the solve or the search took,
  /// and stops once its own residual grows, which is how they show.
  bool solve_least_squares(Vector<Scalar>& x, Vector<Scalar>& r, double tolerance, int iterations_done) {
    constexpr int fewest_iterations = 10;
    constexpr double largest_growth = 100;
    const double share = inconsistency(r);
    const bool is_in_doubt = !(share > 1);
    const double target =
        larger(tolerance / 2, is_in_doubt ? share / 4 * kernels_.norm(r.data()) : component_along(r) / 100);
    int most = method_.control.max_iterations - iterations_done;
    if (!is_in_doubt) most = smaller(most, std::max({iterations_done, iterations_, fewest_iterations}));
    project_out(r);
    if (!solve(preconditioner_, image, r, target, most, is_in_doubt ? method_.largest_growth : largest_growth))
      return true;
    kernels_.combine(x.data(), 1, x.data(), 1, image.data());
    project_out(x);
    return !is_in_doubt;
  }

  WorkVector<Scalar> vector;
  WorkVector<Scalar> image;  ///< −A times the vector that was last tested.

 private:
  /// A vector that shrinks below this share of its start had no null component. That is well above what the rounding
  /// of a preconditioner in `float` adds to the null space.
  static constexpr double negligible_share = 1e-4;

  double component_along(const Vector<Scalar>& u) const {
    return magnitude(kernels_.inner_product(vector.data(), u.data())) / kernels_.norm(vector.data());
  }

  /// Calls write() to put a new candidate in `vector`, while `scratch` holds the old one. Keeps whichever is nearer to
  /// a null vector, and returns whether that is the new one.
  template <class Write>
  bool try_candidate(Vector<Scalar>& scratch, const Write& write) {
    const NullDistance before = distance_;
    kernels_.copy(scratch.data(), vector.data());
    write();
    test_vector();
    if (distance_.image < before.image && (is_found() || !before.is_null())) return true;
    if (!is_finite(before.image)) return false;
    kernels_.copy(vector.data(), scratch.data());
    test_vector();
    return false;
  }

  /// Iterates on A v = 0 until the vector is null, has shrunk below that share of its start, or a solve fails.
  void project_onto_null_space(ApproximateInverse<Scalar>& preconditioner, Vector<Scalar>& correction,
                               bool is_hermitian, double least_share, int most_iterations) {
    constexpr int most_rounds = 5;
    double share_left = 1;
    for (int round = 0; round < most_rounds && !is_found() && is_finite(distance_.image); ++round) {
      // The energy is of second order in the error only if the matrix is Hermitian.
      const double distance = larger(distance_.image, is_hermitian ? std::sqrt(distance_.energy) : distance_.energy);
      const double reduction = std::clamp(0.3 / distance, std::sqrt(epsilon<Scalar>), 0.1);
      const double target = larger(reduction * kernels_.norm(image.data()), distance_.floor);
      const bool has_converged =
          solve(preconditioner, correction, image, target, most_iterations - iterations_, method_.largest_growth);
      const double before = kernels_.norm(vector.data());
      kernels_.combine(vector.data(), 1, vector.data(), 1, correction.data());
      share_left *= kernels_.norm(vector.data()) / before;
      if (!(share_left > least_share)) return invalidate();
      if (test_vector() || !has_converged) return;
    }
  }

  /// From zero. Returns whether the residual came down to the target.
  bool solve(ApproximateInverse<Scalar>& preconditioner, Vector<Scalar>& x, const Vector<Scalar>& b, double target,
             int most_iterations, double largest_growth) {
    if (!auxiliary_solver_) auxiliary_solver_ = method_.clone();
    auxiliary_solver_->detects_singularity = false;
    auxiliary_solver_->largest_growth = largest_growth;
    auxiliary_solver_->is_too_slow = method_.is_too_slow;
    Control& control = auxiliary_solver_->control = {};
    control.rtol = 0;
    control.atol = target;
    control.max_iterations = larger(most_iterations, 0);
    control.graphs = method_.control.graphs;
    control.time_limit = deadline_.seconds_left();
    control.should_stop = method_.control.should_stop;
    const auto default_patience = static_cast<int>(200 + std::sqrt(static_cast<double>(matrix_.range().size())));
    control.patience = method_.control.patience > 0 ? method_.control.patience : default_patience;
    kernels_.fill(x.data(), 0);
    const Report report = auxiliary_solver_->solve(matrix_, x, b, preconditioner);
    iterations_ += report.iterations;
    return report.converged();
  }

  const Iteration<Scalar>& method_;
  System<Scalar>& matrix_;
  ApproximateInverse<Scalar>& preconditioner_;
  VectorKernels<Scalar> kernels_;
  double* floors_;
  const Deadline& deadline_;
  NullDistance distance_;
  int iterations_ = 0;
  /// It has work vectors of its own, so the solve can go on afterwards.
  std::shared_ptr<Iteration<Scalar>> auxiliary_solver_;
};

}  // namespace kola::detail
