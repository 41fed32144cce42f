#include <kola/eigen/modes.hpp>
#include <kola/solver/solver.hpp>

#include "base/instantiate.hpp"
#include "eigen/lobpcg.hpp"
#include "eigen/subspace_iteration.hpp"
#include "solver/solver_base.hpp"

namespace kola {
namespace detail {
namespace {

/// After so many iterations, a solve lets `auto` judge whether the direct solve would be quicker.
constexpr int iterations_before_trial = 60;

void check_request(const WantedModes& wanted, const Options& options) {
  if (wanted.count < 1) throw UsageError("the number of modes must be 1 or more, not ", wanted.count, ".");
  if (!wanted.shift) return;
  if (!is_finite(*wanted.shift)) throw UsageError("the shift is not finite.");
  if ((options.solver != SolverKind::automatic && options.solver != SolverKind::direct) ||
      (options.preconditioner != PreconditionerKind::automatic && options.preconditioner != PreconditionerKind::lu))
    throw OptionError("modes near a shift need the direct solve. Leave the solver and the preconditioner to auto.");
}

/// T, which is near (K − σM)⁻¹. σ lies just below the shift or zero, so that a mode there leaves the matrix regular.
template <class Scalar>
class ShiftedInverse {
 public:
  ShiftedInverse(const Pencil<Scalar>& pencil, const WantedModes& wanted, const Options& options, bool avoids_gradients)
      : solver_(pencil.shifted(wanted.shift.value_or(0) - offset(pencil, avoids_gradients && !wanted.shift)),
                options_for(wanted, options)) {}

  /// @throws SetupError if the time ran out in its setup.
  ApproximateInverse<Scalar>& get() const {
    ApproximateInverse<Scalar>* inverse = static_cast<SolverBase<Scalar>&>(solver_.action()).of_free_rows();
    if (inverse == nullptr) throw SetupError("the time limit passed during the setup.");
    inverse->prepare();
    return *inverse;
  }

  /// A Solver that goes on to the direct solve keeps it.
  void try_solving(const Panel<Scalar>& residuals) {
    auto x = WorkVector<Scalar>::on_all_ranks(solver_.range()), b = WorkVector<Scalar>::on_all_ranks(solver_.range());
    PanelKernels<Scalar>::get_column(b.data(), residuals, 0);
    x = Scalar(0);
    static_cast<void>(solver_.solve(x, b));
  }

 private:
  /// Gradients have no stiffness, so T would magnify what the projection leaves of them by as much as the offset is
  /// small.
  static double offset(const Pencil<Scalar>& pencil, bool avoids_gradients) {
    const double least = avoids_gradients ? 1 / static_cast<double>(pencil.rows().size()) : 1e-11;
    return larger(least, 30 * epsilon<Scalar>) * pencil.scale;
  }

  static Options options_for(const WantedModes& wanted, Options options) {
    Control for_trial;
    for_trial.time_limit = options.control.time_limit;
    for_trial.should_stop = options.control.should_stop;
    options.control = for_trial;
    if (!wanted.shift) return options;
    options.solver = SolverKind::direct;
    options.preconditioner = PreconditionerKind::automatic;
    return options;
  }

  Solver<Scalar> solver_;
};

template <class Scalar>
Eigenpairs<Scalar> collect(const Partition& rows, const Panel<Scalar>& x, const ModeTest& test) {
  Eigenpairs<Scalar> pairs{{}, {}, {}, test.report};
  for (const int column : test.chosen()) {
    const ModeMeasurement& mode = test.measurements()[column];
    pairs.eigenvalues.push_back(mode.eigenvalue);
    pairs.residuals.push_back(test.residuals()[column]);
    collectively(rows.communicator(), [&] { pairs.vectors.emplace_back(rows); });
    Scalar* vector = pairs.vectors.back().data();
    PanelKernels<Scalar>::get_column(vector, x, column);
    VectorKernels<Scalar>(rows).scale(vector, 1 / std::sqrt(mode.mass), vector);
  }
  return pairs;
}

template <class Scalar>
Eigenpairs<Scalar> find_modes(const SparseMatrix<Scalar>& K, const SparseMatrix<Scalar>* M, const WantedModes& wanted,
                              const Options& options) {
  check_request(wanted, checked(options));
  const Deadline deadline(options.control.time_limit, options.control.should_stop);
  const Context& context = K.context();
  context.fence();
  const Stopwatch stopwatch;
  const Pencil<Scalar> pencil(K, M);
  if (wanted.count > pencil.rows_with_mass)
    throw InputError("", wanted.count, " modes are wanted, but only ", pencil.rows_with_mass, " of the ", K.m(),
                     " rows are free and have mass.");
  SearchSpace<Scalar> space(pencil);
  ShiftedInverse<Scalar> inverse(pencil, wanted, options, space.avoids_gradients());
  const double default_rtol = std::is_same_v<Scalar, float> ? 1e-3 : 1e-6;
  const double rounding = (std::is_same_v<Scalar, float> ? 4 : 100) * epsilon<Scalar>;
  ModeTest test(wanted, options.control, default_rtol, rounding * pencil.scale, deadline, context.communicator());
  inverse.get().add_notes(test.report.notes);
  context.fence();
  test.report.setup_seconds = stopwatch.seconds();

  const bool is_automatic =
      options.solver == SolverKind::automatic && options.preconditioner == PreconditionerKind::automatic;
  const auto precondition = [&](const Panel<Scalar>& w, const Panel<Scalar>& r) {
    if (is_automatic && !wanted.shift && test.report.iterations == iterations_before_trial) inverse.try_solving(r);
    inverse.get().apply_to_panel(w, r);
  };
  Eigenpairs<Scalar> pairs =
      collect(pencil.rows(),
              wanted.shift ? iterate_subspace<Scalar>(pencil, space, wanted.count, test, precondition)
                           : LOBPCG<Scalar>(pencil, space, wanted.count).run(test, precondition),
              test);
  context.fence();
  pairs.report.solver = wanted.shift ? "subspace" : "lobpcg";
  pairs.report.preconditioner = inverse.get().name();
  pairs.report.solve_seconds = stopwatch.seconds() - pairs.report.setup_seconds;
  pairs.report.peak_bytes = context.peak_bytes();
  return pairs;
}

}  // namespace
}  // namespace detail

template <class Scalar>
Eigenpairs<Scalar> modes(const SparseMatrix<Scalar>& K, const SparseMatrix<Scalar>& M, const WantedModes& wanted,
                         const Options& options) {
  return detail::find_modes(K, &M, wanted, options);
}

template <class Scalar>
Eigenpairs<Scalar> modes(const SparseMatrix<Scalar>& K, const WantedModes& wanted, const Options& options) {
  return detail::find_modes<Scalar>(K, nullptr, wanted, options);
}

#define KOLA_MAKE(Scalar)                                                                                         \
  template Eigenpairs<Scalar> modes(const SparseMatrix<Scalar>&, const SparseMatrix<Scalar>&, const WantedModes&, \
                                    const Options&);                                                              \
  template Eigenpairs<Scalar> modes(const SparseMatrix<Scalar>&, const WantedModes&, const Options&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola
