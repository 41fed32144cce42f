#pragma once

#include "support/coupled_systems.hpp"
#include "support/iteration_limits.hpp"
#include "support/on_device.hpp"

namespace kola::test {

/// Settings as in {{"solver", "cg"}}, without the direct solve to fall back on.
inline Options iterative(const std::vector<std::pair<std::string, std::string>>& settings = {}) {
  Options options;
  options.auto_direct = false;
  for (const auto& [key, value] : settings) options.set(key, value);
  return options;
}

template <class Scalar = double>
SparseMatrix<Scalar> with_fields(const Coupled& system) {
  auto matrix = device_matrix<Scalar>(system.A);
  matrix.set_fields(system.fields);
  return matrix;
}

/// Expects the solver to succeed with that preconditioner.
template <class Scalar>
Report solve_with(const char* preconditioner, Solver<Scalar>& solver, const HostMatrix& A, const Numbers& b) {
  Vector<Scalar> x(A.m);
  Report report = solver.solve(x, device_vector<Scalar>(b));
  EXPECT_TRUE(has_solved(report, A, numbers(x), b, std::is_same_v<Scalar, float> ? 1e-5 : 1e-8, epsilon_of<Scalar>));
  EXPECT_EQ(report.preconditioner, preconditioner) << report;
  return report;
}

template <class Scalar = double>
Report solve_with(const char* preconditioner, const Coupled& system, const Options& options = iterative()) {
  Solver<Scalar> solver(with_fields<Scalar>(system), options);
  return solve_with(preconditioner, solver, system.A, system.load(field_of<Scalar>));
}

}  // namespace kola::test
