// A Solver for a matrix: its attempts, their upkeep, and the time that both may take.
#pragma once

#include "krylov/convergence_test.hpp"
#include "solver/attempts.hpp"
#include "solver/dirichlet_rows.hpp"
#include "solver/reports.hpp"
#include "solver/upkeep.hpp"

namespace kola::detail {

template <class Scalar>
class AutomaticSolver final : public SolverBase<Scalar> {
 public:
  using SolverBase<Scalar>::options;

  /// Unless it `sets_up`, the first solve does.
  AutomaticSolver(const SparseMatrix<Scalar>& A, const Options& settings, bool sets_up = true)
      : SolverBase<Scalar>(A, settings), matrix_(A), attempts_(matrix_, options) {
    if (options.matrix_backend) matrix_.get().set_backend(*options.matrix_backend);
    if (sets_up) set_up_ahead(Upkeep::rebuild);
  }

  void refresh() override {
    set_up_ahead(Upkeep::refresh);
    transpose_needs_refresh_ = of_transpose_ != nullptr;
  }

  // Every solve starts with the first attempt, so only a change of values makes it depend on earlier solves.
  Report solve_by(const Deadline& deadline, Vector<Scalar>& x, const Vector<Scalar>& b) override {
    const bool was_stale = is_stale();
    require_usable();
    const bool is_adaptive = was_stale && !options.upkeep;
    Upkeep done = Upkeep::keep;
    if (was_stale) done = attempts_.is_outdated() ? Upkeep::rebuild : is_adaptive ? policy_.choose() : *options.upkeep;
    if (done != Upkeep::keep) done = set_up(done, deadline);

    const Stopwatch stopwatch;
    const double set_up_before = done != Upkeep::keep ? setup_seconds_ : 0;
    Run run(*this, x, b, is_adaptive, deadline);
    while (is_adaptive && !attempts_.empty() && !run.is_over_within(policy_.allowance(done, most_decades()))) {
      done = set_up(policy_.give_up(done), deadline);
      run.setup_seconds += setup_seconds_;
      setup_seconds_ = set_up_before + run.setup_seconds;
    }
    Report report = run.finish();
    if (report.converged() && attempts_.settle_on_direct()) tell_policy(Upkeep::rebuild);
    report.upkeep = done;
    report.setup_seconds = setup_seconds_;
    report.solve_seconds = stopwatch.seconds() - run.setup_seconds;
    return report;
  }

  std::vector<Report> solve_all(const Deadline& deadline, std::vector<Vector<Scalar>>& x,
                                const std::vector<Vector<Scalar>>& b) override;  // in load_cases.hpp

  Report solve_transposed(Vector<Scalar>& x, const Vector<Scalar>& b) override {
    Matrix<Scalar>& A = matrix_.get();
    const Nullspace<Scalar>& nullspace = A.nullspace();
    if (A.inspection().equals_its_transpose() && (!nullspace || !is_complex<Scalar>)) return this->solve(x, b);
    if (Inspection<Scalar>* free_rows = nullspace ? nullptr : inspection_of_free_rows()) {
      const bool conjugates = !free_rows->equals_its_transpose();
      if (!conjugates || !free_rows->asymmetric_entry().found())
        return solve_transposed_by_symmetry(A, x, b, conjugates,
                                            [&](auto& y, auto& load) { return this->solve(y, load); });
    }
    Matrix<Scalar>& transposed = A.transposed();
    transposed.hints() = A.hints();
    transposed.nullspace() = nullspace.of_transpose();
    if (!of_transpose_) {
      const SparseMatrix<Scalar> shared(std::static_pointer_cast<Matrix<Scalar>>(transposed.shared_from_this()));
      of_transpose_ = std::make_unique<AutomaticSolver>(shared, options, /*sets_up=*/false);
    }
    of_transpose_->options.control = options.control;
    if (std::exchange(transpose_needs_refresh_, false)) of_transpose_->refresh();
    Report report = of_transpose_->solve(x, b);
    this->free_motion = of_transpose_->free_motion;
    return report;
  }

  LinearOperator<Scalar> system() const override { return matrix_.shared(); }

  Operator<Scalar>& preconditioner() override {
    keep_up(Deadline());
    Operator<Scalar>& first = *attempts_.first().preconditioner;
    if (!attempts_.reduced().is_copy()) return first;
    if (!completed_ || !completed_->completes(first)) completed_.emplace(matrix_.get(), first);
    return *completed_;
  }

  ApproximateInverse<Scalar>* of_free_rows() override {
    return attempts_.empty() ? nullptr : attempts_.first().preconditioner.get();
  }

  const HierarchySummary* hierarchy() const override {
    return attempts_.empty() ? nullptr : attempts_.first().hierarchy();
  }

 private:
  class Run;  // in run.hpp
  class LoadCases;

  /// Goes on from the steps of a report that names no method yet, with the preconditioner as it is.
  Report go_on(Report so_far, const Deadline& deadline, Vector<Scalar>& x, const Vector<Scalar>& b) {
    const Stopwatch stopwatch;
    Run run(*this, x, b, /*may_be_interrupted=*/false, deadline, std::move(so_far));
    Report report = run.finish();
    report.setup_seconds = setup_seconds_;
    report.solve_seconds = stopwatch.seconds() - run.setup_seconds;
    return report;
  }

  bool is_stale() const { return matrix_.get().revision() != revision_; }

  void require_usable() const {
    if (!is_stale() && attempts_.empty())
      throw UsageError("the last refresh of this solver failed. Refresh it again before use.");
  }

  /// The upkeep outside a solve, where no iterations show whether a refresh would pay.
  void keep_up(const Deadline& deadline) {
    require_usable();
    if (!is_stale()) return;
    const Upkeep wanted = attempts_.is_outdated() ? Upkeep::rebuild : options.upkeep.value_or(Upkeep::refresh);
    if (wanted != Upkeep::keep) set_up(wanted, deadline);
  }

  /// Of the matrix without its Dirichlet rows. Null if it has empty rows, whose columns would be equations of Aᵀ, or
  /// if the time ran out.
  Inspection<Scalar>* inspection_of_free_rows() {
    Inspection<Scalar>& whole = matrix_.get().inspection();
    if (whole.row_kinds().count(RowKind::empty) > 0) return nullptr;
    if (whole.row_kinds().count(RowKind::dirichlet) == 0) return &whole;
    if (attempts_.is_outdated()) keep_up(Deadline(options.control.time_limit, options.control.should_stop));
    return attempts_.empty() ? nullptr : &attempts_.reduced().get().inspection();
  }

  double most_decades() const { return decades_between(1, options.control.rtol.value_or(default_rtol<Scalar>)); }

  void tell_policy(Upkeep done) {
    const Attempt<Scalar>& first = attempts_.first();
    policy_.note_setup(done, first.work.refresh / first.iteration_work, first.work.rebuild / first.iteration_work);
  }

  /// Outside a solve. Its time counts against the limit of the next.
  void set_up_ahead(Upkeep wanted) {
    set_up(wanted, Deadline(options.control.time_limit, options.control.should_stop));
    this->seconds_ahead = setup_seconds_;
  }

  /// Returns what it came to. If the time runs out, it leaves no attempt, and the next solve starts over.
  Upkeep set_up(Upkeep wanted, const Deadline& deadline) {
    Matrix<Scalar>& A = matrix_.get();
    this->context().fence();
    const Stopwatch stopwatch;
    const SetupDeadline scope(deadline);
    revision_ = A.revision();
    Upkeep done = Upkeep::rebuild;
    try {
      done = attempts_.set_up(wanted);
      A.prepare();
      tell_policy(done);
    } catch (const SetupError&) {
      if (!deadline.has_passed(this->ranks())) throw;
      revision_.reset();
    }
    this->context().fence();
    setup_seconds_ = stopwatch.seconds();
    return done;
  }

  BoundMatrix<Scalar> matrix_;
  Attempts<Scalar> attempts_;
  std::optional<std::uint64_t> revision_;  ///< Of the values that the last setup saw.
  UpkeepPolicy policy_;
  double setup_seconds_ = 0;  ///< Of the last setup, and of the fallbacks since.
  std::optional<WithDirichletRows<Scalar>> completed_;
  std::unique_ptr<AutomaticSolver> of_transpose_;  ///< For transposed solves that no symmetry serves.
  bool transpose_needs_refresh_ = false;
};

}  // namespace kola::detail
