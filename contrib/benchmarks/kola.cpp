// Kola as a contestant. Each has a new context, so its second run finds its scratch memory warm and the peak is its
// own.
#include <iostream>
#include <memory>
#include <optional>

#include "benchmark.hpp"

namespace kola::benchmark {
namespace {

Partition shares_on_new_context(const System& system) {
  return Partition::from_owned_size(system.rows, Context(ExecutionSpace(), system.team));
}

Outcome solve_after(double setup_seconds, Solver<double>& solver, const System& system, Vector<double>& x) {
  Report report;
  const double solve_seconds = seconds_of(system.team, [&] { report = solver.solve(x, system.rhs); });
  return {setup_seconds, solve_seconds, report.iterations, report.peak_bytes};
}

}  // namespace

double time_kola_product(const System& system, const Vector<double>& x, Vector<double>& y) {
  const LinearOperator<double> matrix(system.wrap());
  return typical_seconds(system.team, [&] { matrix.vmult(y, x); });
}

Contestant kola_contestant(const std::string& name, const System& system, const Options& options) {
  return {name, [options, shares = shares_on_new_context(system), &system](Vector<double>& x) {
            std::optional<Solver<double>> solver;
            const double setup = seconds_of(system.team, [&] { solver.emplace(system.wrap(shares), options); });
            return solve_after(setup, *solver, system, x);
          }};
}

void print_hierarchy(const System& system, const Options& options) {
  const SparseMatrix<double> matrix = system.wrap(shares_on_new_context(system));
  { const Solver<double> warm_up(matrix, options); }
  const Solver<double> solver(matrix, options);
  if (solver.hierarchy() != nullptr && system.team.rank() == 0) std::cout << *solver.hierarchy() << std::flush;
}

Contestant kola_refresh_contestant(const System& system, const Options& options) {
  const auto matrix = std::make_shared<SparseMatrix<double>>(system.wrap(shares_on_new_context(system)));
  const auto solver = std::make_shared<Solver<double>>(*matrix, options);
  return {"Kola refresh", [matrix, solver, &system](Vector<double>& x) {
            const double refresh = seconds_of(system.team, [&] {
              matrix->values_changed();
              solver->refresh();
            });
            return solve_after(refresh, *solver, system, x);
          }};
}

}  // namespace kola::benchmark
