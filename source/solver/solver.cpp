#include <kola/solver/solver.hpp>

#include "base/instantiate.hpp"
#include "base/stopwatch.hpp"
#include "krylov/inverse.hpp"
#include "krylov/judge.hpp"
#include "solver/attempts.hpp"
#include "solver/options.hpp"
#include "solver/upkeep.hpp"

namespace kola {
namespace detail {
namespace {

/// Continues the report of failed attempts with that of the next.
void append(Report& whole, Report next) {
  if (whole.solver.empty()) {
    whole = std::move(next);
    return;
  }
  whole.notes.pop_back();  // advice on a failure that is past
  next.initial_relative_residual = whole.initial_relative_residual;
  if (!whole.history.empty() && !next.history.empty()) next.history.erase(next.history.begin());
  next.iterations += whole.iterations;
  next.history.insert(next.history.begin(), whole.history.begin(), whole.history.end());
  if (!next.history.empty()) next.history.back() = next.relative_residual;
  for (const std::string& note : whole.notes)
    next.notes.erase(std::remove(next.notes.begin(), next.notes.end(), note), next.notes.end());
  next.notes.insert(next.notes.begin(), whole.notes.begin(), whole.notes.end());
  whole = std::move(next);
}

/// The tenfold gains of a residual that ends at `reached`, from 0 to the 16 that `double` allows.
double decades_between(double start, double reached) {
  return start > reached ? smaller(std::log10(start / reached), 16.0) : 0;
}

template <class Scalar>
class AutomaticSolver final : public Inverse<Scalar> {
 public:
  AutomaticSolver(const SparseMatrix<Scalar>& A, const Options& settings)
      : Inverse<Scalar>(square_partition(A, "a solver"), A.range()),
        options(checked(settings)),
        matrix(A),
        attempts_(matrix, options) {
    if (options.matrix_backend) matrix.get().set_backend(*options.matrix_backend);
    set_up(Upkeep::rebuild);
  }

  void refresh() override { set_up(Upkeep::refresh); }

  // Every solve starts with the first attempt, so only a change of values makes it depend on earlier solves.
  Report solve(Vector<Scalar>& x, const Vector<Scalar>& b) override {
    const bool was_stale = is_stale();
    if (!was_stale && attempts_.empty())
      throw UsageError("the last refresh of this solver failed. Refresh it again before use.");
    const bool is_adaptive = was_stale && !options.upkeep;
    Upkeep done = Upkeep::keep;
    if (was_stale) done = attempts_.empty() ? Upkeep::rebuild : is_adaptive ? policy_.choose() : *options.upkeep;
    if (done != Upkeep::keep) done = set_up(done);

    const Stopwatch stopwatch;
    Run run(*this, x, b, is_adaptive);
    double interruptions = 0;
    while (is_adaptive && !run.is_over_within(policy_.allowance(done, most_decades()))) {
      done = set_up(policy_.give_up(done));
      interruptions += setup_seconds_;
    }
    Report report = run.finish();
    report.upkeep = done;
    report.setup_seconds = setup_seconds_;
    report.solve_seconds = stopwatch.seconds() - interruptions;
    return report;
  }

  const HierarchySummary* hierarchy() const { return attempts_.empty() ? nullptr : attempts_.first().hierarchy(); }

  Options options;
  BoundMatrix<Scalar> matrix;

 private:
  /// One solve, through as many attempts as it takes.
  class Run {
   public:
    Run(AutomaticSolver& solver, Vector<Scalar>& x, const Vector<Scalar>& b, bool may_be_interrupted)
        : solver_(solver),
          x_(x),
          b_(b),
          must_restart_(solver.options.control.reference == Reference::initial_residual) {
      if (must_restart_ || may_be_interrupted) guess_.emplace(WorkVector<Scalar>::on_all_ranks(x.partition())) = x;
    }

    /// Gives the first attempt so many iterations, or with no allowance leaves all to finish().
    bool is_over_within(std::optional<int> allowance) {
      if (!allowance) return true;
      static_cast<void>(run(0, *allowance));
      return is_over();
    }

    Report finish() {
      for (std::size_t index = 0; !is_over(); ++index) {
        const Report latest = run(index, INT32_MAX);
        if (is_over() || !solver_.attempts_.follow_up(index, x_, latest)) break;
      }
      return std::move(report_);
    }

   private:
    bool has_begun() const { return !report_.solver.empty(); }

    bool is_over() const {
      return has_begun() && (report_.converged() || report_.iterations == solver_.options.control.max_iterations);
    }

    Report run(std::size_t index, int most_iterations) {
      // A tolerance that refers to the initial residual holds only if every attempt starts from the same guess.
      if (guess_ && has_begun() && (must_restart_ || report_.relative_residual > report_.initial_relative_residual))
        x_ = *guess_;
      Report latest = solver_.attempts_.run(index, x_, b_, report_.iterations, most_iterations);
      append(report_, latest);
      if (index == 0 && is_over())
        solver_.policy_.note_progress(latest.iterations,
                                      decades_between(latest.initial_relative_residual, latest.relative_residual),
                                      solver_.is_stale());
      return latest;
    }

    AutomaticSolver& solver_;
    Vector<Scalar>& x_;
    const Vector<Scalar>& b_;
    bool must_restart_;
    std::optional<WorkVector<Scalar>> guess_;
    Report report_;
  };

  bool is_stale() const { return matrix.get().revision() != revision_; }

  double most_decades() const { return decades_between(1, options.control.rtol.value_or(default_rtol<Scalar>)); }

  /// Returns what it came to.
  Upkeep set_up(Upkeep wanted) {
    Matrix<Scalar>& A = matrix.get();
    this->context().fence();
    const Stopwatch stopwatch;
    revision_ = A.revision();
    const Upkeep done = attempts_.set_up(wanted);
    A.prepare();
    const Work work = attempts_.first().preconditioner.action().work();
    const double iteration = larger(attempts_.first().iteration_work(A, work), 1.0);
    policy_.note_setup(done, work.refresh / iteration, work.rebuild / iteration);
    this->context().fence();
    setup_seconds_ = stopwatch.seconds();
    return done;
  }

  Attempts<Scalar> attempts_;
  std::optional<std::uint64_t> revision_;  ///< Of the values that the last setup saw.
  UpkeepPolicy policy_;
  double setup_seconds_ = 0;
};

template <class Scalar>
AutomaticSolver<Scalar>& implementation(const Solver<Scalar>& solver) {
  return static_cast<AutomaticSolver<Scalar>&>(solver.action());
}

}  // namespace
}  // namespace detail

template <class Scalar>
Solver<Scalar>::Solver(const SparseMatrix<Scalar>& A, const Options& options)
    : LinearOperator<Scalar>(std::make_shared<detail::AutomaticSolver<Scalar>>(A, options)) {}

template <class Scalar>
void Solver<Scalar>::reinit(const SparseMatrix<Scalar>& A) {
  *this = Solver(A, detail::implementation(*this).options);
}

template <class Scalar>
void Solver<Scalar>::refresh() {
  this->action().refresh();
}

template <class Scalar>
Report Solver<Scalar>::solve(Vector<Scalar>& x, const Vector<Scalar>& b) {
  return detail::implementation(*this).solve(x, b);
}

template <class Scalar>
Report Solver<Scalar>::solve(Vector<Scalar>& x, const Vector<Scalar>& b, SolutionHistory<Scalar>& history) {
  const detail::Stopwatch stopwatch;
  history.guess(detail::implementation(*this).matrix.shared(), x, b);
  const double guess_seconds = stopwatch.seconds();
  Report report = solve(x, b);
  history.remember(x);
  this->context().fence();
  report.solve_seconds += guess_seconds;
  return report;
}

template <class Scalar>
std::vector<Report> Solver<Scalar>::solve(std::vector<Vector<Scalar>>& x, const std::vector<Vector<Scalar>>& b) {
  if (x.size() != b.size()) throw UsageError("there are ", x.size(), " solutions for ", b.size(), " right-hand sides.");
  // Bad input should not cost the solves before it, nor leave some of x overwritten.
  const detail::VectorKernels<Scalar> kernels(this->range());
  for (std::size_t c = 0; c < b.size(); ++c) {
    for (const auto& [vector, role] :
         {std::pair(&b[c], "right-hand side "), std::pair(&std::as_const(x[c]), "initial guess ")}) {
      const std::string name = detail::join(role, c + 1, " of ", b.size());
      detail::require_partition(*vector, this->range(), name.c_str());
      const detail::InOrder order(this->context(), vector->context());
      kernels.require_finite(vector->data(), name.c_str());
    }
  }
  std::vector<Report> reports;
  for (std::size_t c = 0; c < b.size(); ++c) reports.push_back(solve(x[c], b[c]));
  return reports;
}

template <class Scalar>
Control& Solver<Scalar>::control() {
  return detail::implementation(*this).options.control;
}

template <class Scalar>
const HierarchySummary* Solver<Scalar>::hierarchy() const {
  return detail::implementation(*this).hierarchy();
}

KOLA_INSTANTIATE(Solver);

}  // namespace kola
