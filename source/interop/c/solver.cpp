#include "interop/c/handles.hpp"
#include "interop/c/operands.hpp"
#include "krylov/options.hpp"

namespace kola::c {
namespace {

kola_solver new_solver(const kola_matrix& matrix) {
  std::visit(
      [](const auto& A) {
        if (A.range() != A.domain())
          throw UsageError("a solver needs a square matrix, with local_m = local_n on every rank, but this one is ",
                           A.m(), " by ", A.n(), ".");
      },
      matrix.any);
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

void set_preconditioner(kola_solver& solver, kola_matrix* preconditioner) {
  if (preconditioner != nullptr && look_up(preconditioner).any.index() != solver.matrix.any.index())
    throw UsageError("the preconditioner has another scalar than the matrix.");
  solver.preconditioner = preconditioner != nullptr ? std::optional(look_up(preconditioner)) : std::nullopt;
  solver.any.reset();
}

void set_monitor(Control& control, kola_monitor_function monitor, void* user) {
  control.callback = nullptr;
  if (monitor != nullptr)
    control.callback = [=](int iteration, double residual) {
      check_callback(monitor(user, iteration, residual), "monitor");
    };
}

void set_stop(kola_solver& solver, kola_stop_function should_stop, void* user) {
  solver.poll = should_stop != nullptr ? std::make_shared<Poll>(should_stop, user) : nullptr;
  solver.options.control.should_stop = nullptr;
  if (solver.poll) solver.options.control.should_stop = [poll = solver.poll] { return poll->says_stop(); };
}

template <class Scalar>
SolutionHistory<Scalar>& history_for(const LinearOperator<Scalar>& A, kola_history& history) {
  auto* typed = std::get_if<SolutionHistory<Scalar>>(&history.any);
  detail::collectively(A.context().communicator(), [&] {
    if (typed == nullptr)
      throw UsageError("the history was not made for ", name_of(type_of<Scalar>()), ", which the matrix holds.");
  });
  return *typed;
}

/// By solve(solver, x, b), which returns the report.
template <class Scalar, class Solve>
void run_solve(kola_solver& handle, const LinearOperator<Scalar>& A, const kola_array& x, const kola_array& b,
               const Solve& solve) {
  Operands<Scalar> operands({A.domain(), x, "x"}, {A.range(), b, "b"}, /*reads_result=*/true);
  Solver<Scalar>& typed = ready_solver(handle, A);
  const Report report = solve(typed, operands.result(), operands.source());
  operands.write_back();
  keep_reports(handle, {report}, typed.free_motion() != nullptr);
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

kola_status kola_solver_set_preconditioner(kola_solver* solver, kola_matrix* preconditioner) {
  return guarded(__func__, [&](Call&) { set_preconditioner(look_up(solver), preconditioner); });
}

kola_status kola_solver_set_monitor(kola_solver* solver, kola_monitor_function monitor, void* user) {
  return guarded(__func__, [&](Call&) { set_monitor(look_up(solver).options.control, monitor, user); });
}

kola_status kola_solver_set_stop(kola_solver* solver, kola_stop_function should_stop, void* user) {
  return guarded(__func__, [&](Call&) { set_stop(look_up(solver), should_stop, user); });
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
  return visit_solver(__func__, solver, [&](kola_solver& handle, const auto& A) {
    run_solve(handle, A, x, b, [](auto& typed, auto& solution, auto& rhs) { return typed.solve(solution, rhs); });
  });
}

kola_status kola_solver_solve_with_history(kola_solver* solver, kola_array x, kola_array b, kola_history* history) {
  return visit_solver(__func__, solver, [&](kola_solver& handle, const auto& A) {
    auto& past = history_for(A, look_up(history));
    run_solve(handle, A, x, b,
              [&](auto& typed, auto& solution, auto& rhs) { return typed.solve(solution, rhs, past); });
  });
}

kola_status kola_solver_solve_transposed(kola_solver* solver, kola_array x, kola_array b) {
  return visit_solver(__func__, solver, [&](kola_solver& handle, const auto& A) {
    run_solve(handle, A, x, b,
              [](auto& typed, auto& solution, auto& rhs) { return typed.solve_transposed(solution, rhs); });
  });
}

kola_status kola_solver_preconditioner(kola_matrix** preconditioner, kola_solver* solver) {
  if (preconditioner != nullptr) *preconditioner = nullptr;
  return visit_solver(__func__, solver, [&](kola_solver& handle, const auto& A) {
    create(preconditioner, [&] {
      return kola_matrix{ready_solver(handle, A).preconditioner(), handle.matrix.one_based};
    });
  });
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
