// Looks for a vector that the matrix annihilates, with the method and the preconditioner of a solve that has stalled.
//
// If A x = b has no solution, its residual has a part that A M⁻¹ annihilates, and no Krylov method changes that part.
// So the iterates drift along a null vector of A, and M⁻¹r holds one too. Iterating on A v = 0 from either removes the
// rest at the pace of a solvable system. What is left is that null vector, or nothing if there is a solution after all.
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
  FreeMotionSearch(const Iteration<Scalar>& method, Action<Scalar>& matrix, Action<Scalar>& preconditioner,
                   double* floors, const Deadline& deadline)
      : vector(WorkVector<Scalar>::on_all_ranks(matrix.range())),
        image(WorkVector<Scalar>::on_all_ranks(matrix.range())),
        method_(method),
        matrix_(matrix),
        preconditioner_(preconditioner),
        kernels_(matrix.range()),
        floors_(floors),
        deadline_(deadline) {}

  /// Whether `vector` is a null vector. Those that the caller has declared are no news.
  bool test_vector() {
    if (matrix_.nullspace()) matrix_.nullspace().right->remove_from(vector.data());
    distance_ = null_distance<Scalar>(matrix_, vector, image, floors_);
    return is_found();
  }

  bool is_found() const { return distance_.is_null(); }

  /// Whether the vector last tested is so near one that a search would be quick. The smoothest deflections of a thin
  /// plate have as small an image, but more energy.
  bool is_promising(bool is_hermitian) const {
    constexpr double near = 100;
    return distance_.image <= near && (!is_hermitian || distance_.energy <= near);
  }

  /// Must follow any other use of `vector`.
  void forget_vector() { distance_ = {}; }

  /// Searches from the vector last tested, or from a residual `r`, which may be either member.
  void search(const Vector<Scalar>& r, bool is_hermitian, int most_iterations) {
    auto start = WorkVector<Scalar>::on_all_ranks(matrix_.range());
    auto scratch = WorkVector<Scalar>::on_all_ranks(matrix_.range());
    kernels_.copy(start.data(), r.data());
    preconditioner_.prepare();
    start_from_nearer(scratch, [&] { preconditioner_.apply_to_any(vector, start); });
    // A preconditioner may leave a null space out, as that for a saddle point does the constant pressure. A minimal
    // residual is then itself the null vector. Short of that, a part of it proves nothing without symmetry.
    const bool starts_from_residual =
        !is_found() && start_from_nearer(scratch, [&] { kernels_.copy(vector.data(), start.data()); });
    const double least_share = starts_from_residual && !is_hermitian ? 0.5 : vanished;
    purify(preconditioner_, scratch, is_hermitian, least_share, most_iterations);
    // A generalised inverse, as multigrid has for a small matrix, finishes at once and leaves out all null vectors.
    constexpr int at_once = 2, most_without_it = 200;
    if (is_found() || iterations_ > at_once) return;
    kernels_.copy(vector.data(), start.data());
    test_vector();
    const auto identity = LinearOperator<Scalar>::identity(matrix_.range());
    purify(identity.action(), scratch, is_hermitian, vanished, smaller(most_iterations, most_without_it));
  }

  /// A vector that was all of x still holds a trace of the solution. Exact factors remove it, by inverse iteration.
  void sharpen() {
    auto scratch = WorkVector<Scalar>::on_all_ranks(matrix_.range());
    preconditioner_.prepare();
    start_from_nearer(scratch, [&] { preconditioner_.apply_to_any(vector, scratch); });
  }

  /// The work that the residual last measured does along the vector, over what the errors of both may explain.
  double imbalance(const Vector<Scalar>& r) const {
    return magnitude(kernels_.inner_product(vector.data(), r.data())) / doubtful_work(vector, r, floors_);
  }

  void remove_from(Vector<Scalar>& u) const {
    const double norm = kernels_.norm(vector.data());
    kernels_.combine(u.data(), 1, u.data(), -kernels_.inner_product(vector.data(), u.data()) / norm / norm,
                     vector.data());
  }

  /// For a Hermitian matrix: moves `x`, whose residual is `r`, towards the least-squares solution, and says whether it
  /// has gone as far as it can. Spoils `r`.
  ///
  /// Further null vectors put that solution out of reach, and `x` then stays. So while the imbalance is in doubt, it
  /// only goes as far as would settle that. Afterwards it gets no more iterations than the solve or the search took.
  bool solve_for_the_rest(Vector<Scalar>& x, Vector<Scalar>& r, double tolerance, int iterations_done) {
    constexpr int fewest = 10;
    const double share = imbalance(r);
    const bool is_in_doubt = !(share > 1);
    const double target =
        larger(tolerance / 2, is_in_doubt ? share / 4 * kernels_.norm(r.data()) : part_along(r) / 100);
    int most = method_.control.max_iterations - iterations_done;
    if (!is_in_doubt) most = smaller(most, std::max({iterations_done, iterations_, fewest}));
    remove_from(r);
    if (!solve(preconditioner_, image, r, target, most)) return true;
    kernels_.combine(x.data(), 1, x.data(), 1, image.data());
    remove_from(x);
    return !is_in_doubt;
  }

  WorkVector<Scalar> vector;
  WorkVector<Scalar> image;  ///< −A times the vector that was last tested.

 private:
  /// Well above what a preconditioner in `float` leaks into the null space.
  static constexpr double vanished = 1e-4;

  double part_along(const Vector<Scalar>& u) const {
    return magnitude(kernels_.inner_product(vector.data(), u.data())) / kernels_.norm(vector.data());
  }

  /// Has write() put another candidate in the vector, of which `scratch` is then a copy, and keeps it if it is nearer
  /// to a null vector. Says which.
  template <class Write>
  bool start_from_nearer(Vector<Scalar>& scratch, const Write& write) {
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

  /// Iterates on A v = 0 until the vector is null, has shrunk below that share of itself, or resists.
  void purify(Action<Scalar>& preconditioner, Vector<Scalar>& correction, bool is_hermitian, double least_share,
              int most_iterations) {
    constexpr int most_rounds = 5;
    double share_left = 1;
    for (int round = 0; round < most_rounds && !is_found() && is_finite(distance_.image); ++round) {
      // The energy is of second order in the error only if the matrix is Hermitian.
      const double distance = larger(distance_.image, is_hermitian ? std::sqrt(distance_.energy) : distance_.energy);
      const double gain = std::clamp(0.3 / distance, std::sqrt(epsilon<Scalar>), 0.1);
      const double target = larger(gain * kernels_.norm(image.data()), distance_.floor);
      const bool has_converged = solve(preconditioner, correction, image, target, most_iterations - iterations_);
      const double before = kernels_.norm(vector.data());
      kernels_.combine(vector.data(), 1, vector.data(), 1, correction.data());
      share_left *= kernels_.norm(vector.data()) / before;
      if (!(share_left > least_share)) return forget_vector();
      if (test_vector() || !has_converged) return;
    }
  }

  /// From zero. Returns whether the residual came down to the target.
  bool solve(Action<Scalar>& preconditioner, Vector<Scalar>& x, const Vector<Scalar>& b, double target,
             int most_iterations) {
    if (!helper_) helper_ = method_.clone();
    helper_->diagnoses = false;
    Control& control = helper_->control = {};
    control.rtol = 0;
    control.atol = target;
    control.max_iterations = larger(most_iterations, 0);
    control.graphs = method_.control.graphs;
    control.time_limit = deadline_.seconds_left();
    const auto usual = static_cast<int>(200 + std::sqrt(static_cast<double>(matrix_.range().size())));
    control.patience = method_.control.patience > 0 ? method_.control.patience : usual;
    kernels_.fill(x.data(), 0);
    const Report report = helper_->solve(matrix_, x, b, preconditioner);
    iterations_ += report.iterations;
    return report.converged();
  }

  const Iteration<Scalar>& method_;
  Action<Scalar>& matrix_;
  Action<Scalar>& preconditioner_;
  VectorKernels<Scalar> kernels_;
  double* floors_;
  const Deadline& deadline_;
  NullDistance distance_;
  int iterations_ = 0;
  std::shared_ptr<Iteration<Scalar>> helper_;  ///< It has work vectors of its own, so the solve can go on afterwards.
};

}  // namespace kola::detail
