// A long run whose matrix changes a little at every step: what the steps cost beyond their iterations.
#include <cmath>
#include <cstdio>

#include "benchmark.hpp"

namespace kola::benchmark {
namespace {

/// The change that makes couplings up to half as strong again, or as much weaker, in a wave along the numbering. It
/// keeps the symmetry and the row sums.
std::vector<double> change_of_conductivity(const gallery::Problem& part) {
  std::vector<double> change(part.values.size());
  for (std::size_t i = 0; i < part.rhs.size(); ++i) {
    const GlobalIndex row = part.first_row + static_cast<GlobalIndex>(i);
    Offset diagonal = part.offsets[i];
    double sum = 0;
    for (Offset k = part.offsets[i]; k < part.offsets[i + 1]; ++k) {
      if (part.columns[k] == row) diagonal = k;
      if (part.columns[k] == row) continue;
      const double place = static_cast<double>(row + part.columns[k]) / static_cast<double>(part.rows);
      sum += change[k] = 0.5 * std::sin(M_PI * place) * part.values[k];
    }
    change[diagonal] -= sum;
  }
  return change;
}

}  // namespace

void measure_drift(const Communicator& world, const std::string& problem, const Options& options) {
  constexpr int steps = 1000;
  const System system(problem, world);
  if (system.part.block_size != 1) throw InputError("--drift is for scalar problems, and ", problem, " is none.");
  Vector<double> values = Vector<double>::wrap(system.values);
  const Vector<double> change = Vector<double>::wrap(upload("change", change_of_conductivity(system.part)));
  SparseMatrix<double> A = system.wrap();
  Solver<double> solver(A, options);
  Vector<double> x(system.partition);
  Report report;
  const auto solve_from_zero = [&] {
    x = 0;
    report = solver.solve(x, system.rhs);
    if (!report.converged()) throw SetupError("a step of ", problem, " did not converge.");
  };
  const double unchanged = median_seconds(world, 2, solve_from_zero);
  const double each_iteration = unchanged / report.iterations;

  double seconds = 0;
  int iterations = 0;
  int renewals = 0;
  for (int step = 0; step < steps; ++step) {
    values.add(1.0 / steps, change);
    seconds += seconds_of(world, [&] {
      A.values_changed();
      solve_from_zero();
    });
    iterations += report.iterations;
    renewals += report.upkeep != Upkeep::keep ? 1 : 0;
  }
  if (world.rank() == 0)
    std::printf("%s: a step takes %.2f ms and %.1f iterations, %.3f times what those cost alone; %d renewals\n",
                problem.c_str(), 1e3 * seconds / steps, 1.0 * iterations / steps,
                seconds / (iterations * each_iteration), renewals);
}

}  // namespace kola::benchmark
