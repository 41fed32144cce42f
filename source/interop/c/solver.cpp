#include <cstring>
#include <kola/solver/solver.hpp>

#include "interop/c/handles.hpp"
#include "interop/c/operands.hpp"
#include "krylov/options.hpp"

struct kola_history {
  static constexpr std::string_view kind = "history";
  kola::c::AnyScalar<kola::SolutionHistory> any;
};

struct kola_solver {
  static constexpr std::string_view kind = "solver";
  kola_matrix matrix;
  kola::Options options;
  std::optional<kola::c::AnyScalar<kola::Solver>> any = {};  ///< Empty until it is set up.
  std::optional<kola::Report> report = {};
  std::string report_text = {};
  std::string option_text = {};
};

namespace kola::c {
namespace {

kola_solver new_solver(const kola_matrix& matrix) {
  std::visit(
      [](const auto& A) {
        if (A.range() != A.domain())
          throw UsageError("a solver needs a square matrix, with local_m = local_n on every rank, but this one is ",
                           A.m(), " by ", A.n(), ".");
      },
      *matrix.any);
  Options options;
  options.control.history = true;
  return {matrix, options};
}

bool is_control_key(std::string_view key) {
  Control control;
  const detail::OptionList keys = list_options(control);
  return std::any_of(keys.begin(), keys.end(), [key](const detail::Option& option) { return option.key == key; });
}

void set_option(kola_solver& solver, const char* key, const char* value) {
  const std::string before = solver.options.get(key);
  if (solver.options.set(key, value).get(key) != before && !is_control_key(key)) solver.any.reset();
}

/// The handle's Solver, set up now if it was not.
template <class Scalar>
Solver<Scalar>& ready_solver(kola_solver& solver, const SparseMatrix<Scalar>& A) {
  if (!solver.any) solver.any.emplace(Solver<Scalar>(A, solver.options));
  auto& typed = std::get<Solver<Scalar>>(*solver.any);
  typed.control() = solver.options.control;
  return typed;
}

template <class Scalar>
SolutionHistory<Scalar>& history_for(const SparseMatrix<Scalar>& A, kola_history& history) {
  auto* typed = std::get_if<SolutionHistory<Scalar>>(&history.any);
  detail::collectively(A.context().communicator(), [&] {
    if (typed == nullptr)
      throw UsageError("the history was not made for ", name_of(type_of<Scalar>()), ", which the matrix holds.");
  });
  return *typed;
}

/// `history` is nothing, or a SolutionHistory.
template <class Scalar, class... History>
void run_solve(kola_solver& handle, const SparseMatrix<Scalar>& A, const kola_array& x, const kola_array& b,
               History&... history) {
  Operands<Scalar> operands({A.domain(), x, "x"}, {A.range(), b, "b"}, /*reads_result=*/true);
  Solver<Scalar>& solver = ready_solver(handle, A);
  Report report = solver.solve(operands.result(), operands.source(), history...);
  operands.write_back();
  if (handle.matrix.one_based) report = report.one_based();
  handle.report_text = detail::join(report);
  handle.report_text.pop_back();  // the last line's end
  if (!handle.report.emplace(std::move(report)).converged())
    throw NotConverged("the solve did not converge.\n", handle.report_text);
}

template <class Scalar>
const Vector<Scalar>* free_motion_of(const kola_solver& handle, const SparseMatrix<Scalar>& /*matrix*/) {
  return handle.any ? std::get<Solver<Scalar>>(*handle.any).free_motion() : nullptr;
}

template <class Scalar>
void write_free_motion(const kola_solver& handle, const SparseMatrix<Scalar>& A, const kola_array& motion) {
  const Vector<Scalar>* found = free_motion_of(handle, A);
  if (found == nullptr) throw UsageError("there is no free motion. See has_free_motion in the last solve's report.");
  const Index size = found->locally_owned_size();
  detail::collectively(A.context().communicator(), [&] { check_array(motion, "the motion", type_of<Scalar>(), size); });
  detail::copy_bytes(A.context(), const_cast<void*>(motion.data), found->data(), size * sizeof(Scalar));
  A.context().fence();
}

constexpr int verdict_of(Status status) { return KOLA_CONVERGED + static_cast<int>(status); }

static_assert(KOLA_CONVERGED == verdict_of(Status::converged));
static_assert(KOLA_ITERATION_LIMIT == verdict_of(Status::iteration_limit));
static_assert(KOLA_STAGNATED == verdict_of(Status::stagnated));
static_assert(KOLA_BREAKDOWN == verdict_of(Status::breakdown));
static_assert(KOLA_INDEFINITE == verdict_of(Status::indefinite));
static_assert(KOLA_NOT_FINITE == verdict_of(Status::not_finite));

kola_report describe_report(const kola_solver& solver) {
  if (!solver.report) throw UsageError("there is no report before the first solve.");
  const Report& report = *solver.report;
  return {verdict_of(report.status),
          report.iterations,
          report.residual,
          report.relative_residual,
          report.initial_relative_residual,
          report.setup_seconds,
          report.solve_seconds,
          static_cast<std::int64_t>(report.peak_bytes),
          report.history.data(),
          report.solver.c_str(),
          report.preconditioner.c_str(),
          to_string(report.upkeep),
          solver.report_text.c_str(),
          to_string(report.cause),
          report.free_row.value_or(-1),
          std::visit([&](const auto& A) { return free_motion_of(solver, A) != nullptr ? 1 : 0; }, *solver.matrix.any)};
}

/// An older caller gets the members that it knows, and a newer one zeros for the rest.
void write_report(const kola_report& report, kola_report* callers, std::size_t size) {
  constexpr std::size_t first_version = offsetof(kola_report, text) + sizeof(const char*);
  if (size < first_version)
    throw UsageError("the size ", size, " is too small for a report. Pass sizeof(kola_report).");
  std::memset(callers, 0, size);
  std::memcpy(callers, &report, std::min(size, sizeof report));
}

/// Calls work(solver, matrix) with what the handle stands for.
template <class Work>
kola_status visit_solver(const char* function, kola_solver* handle, const Work& work) {
  return guarded(function, [&](Call& call) {
    kola_solver& solver = look_up(handle);
    solver.matrix.visit(call, [&](const auto& A) { work(solver, A); });
  });
}

}  // namespace
}  // namespace kola::c

using namespace kola::c;

kola_status kola_solver_create(kola_solver** solver, kola_matrix* matrix) {
  return guarded(__func__, [&](Call&) { create(solver, [&] { return new_solver(look_up(matrix)); }); });
}

kola_status kola_solver_set(kola_solver* solver, const char* key, const char* value) {
  return guarded(__func__, [&](Call&) { set_option(look_up(solver), not_null(key, "key"), not_null(value, "value")); });
}

kola_status kola_solver_get(kola_solver* solver, const char* key, const char** value) {
  return guarded(__func__, [&](Call&) {
    kola_solver& handle = look_up(solver);
    handle.option_text = handle.options.get(not_null(key, "key"));
    *not_null(value, "value") = handle.option_text.c_str();
  });
}

kola_status kola_solver_setup(kola_solver* solver) {
  return visit_solver(__func__, solver, [](kola_solver& handle, const auto& A) {
    handle.any.reset();
    ready_solver(handle, A);
  });
}

kola_status kola_solver_refresh(kola_solver* solver) {
  return visit_solver(__func__, solver, [](kola_solver& handle, const auto& A) {
    const bool is_set_up = handle.any.has_value();
    auto& typed = ready_solver(handle, A);
    if (is_set_up) typed.refresh();
  });
}

kola_status kola_solver_solve(kola_solver* solver, kola_array x, kola_array b) {
  return visit_solver(__func__, solver, [&](kola_solver& handle, const auto& A) { run_solve(handle, A, x, b); });
}

kola_status kola_solver_solve_with_history(kola_solver* solver, kola_array x, kola_array b, kola_history* history) {
  return visit_solver(__func__, solver, [&](kola_solver& handle, const auto& A) {
    run_solve(handle, A, x, b, history_for(A, look_up(history)));
  });
}

kola_status kola_solver_free_motion(kola_solver* solver, kola_array motion) {
  return visit_solver(__func__, solver,
                      [&](kola_solver& handle, const auto& A) { write_free_motion(handle, A, motion); });
}

kola_status kola_solver_report(kola_solver* solver, kola_report* report, size_t size) {
  return guarded(__func__,
                 [&](Call&) { write_report(describe_report(look_up(solver)), not_null(report, "report"), size); });
}

kola_status kola_solver_destroy(kola_solver** solver) {
  return guarded(__func__, [&](Call&) { destroy(solver); });
}

kola_status kola_history_create(kola_history** history, kola_type scalar, int depth) {
  const auto make = [depth](auto zero) { return kola::SolutionHistory<decltype(zero)>(depth); };
  return guarded(__func__, [&](Call&) {
    create(history, [&] { return kola_history{with_scalar<kola::SolutionHistory>(scalar, make)}; });
  });
}

kola_status kola_history_clear(kola_history* history) {
  return guarded(__func__, [&](Call&) { std::visit([](auto& typed) { typed.clear(); }, look_up(history).any); });
}

kola_status kola_history_destroy(kola_history** history) {
  return guarded(__func__, [&](Call&) { destroy(history); });
}
