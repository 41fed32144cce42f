// A Solver whose matrix changes from solve to solve.
#include <cmath>

#include "support/on_device.hpp"

namespace kola::test {
namespace {

/// D A D for the Laplacian, where D varies from row to row by a factor of up to e^contrast.
HostMatrix rescaled_laplacian(double contrast) {
  HostMatrix A = laplacian(24);
  const auto factor = [contrast](int row) { return std::exp(contrast * std::sin(1.7 * row * row) / 2); };
  for (Entry& entry : A.entries) entry.value *= factor(entry.row) * factor(entry.column);
  return A;
}

/// The reports of a solve at each contrast, after one at 0.
std::vector<Report> solve_in_turn(const std::vector<double>& contrasts, const Options& options) {
  auto matrix = device_matrix(rescaled_laplacian(0));
  Solver<double> solver(matrix, options);
  const Numbers b = integers(static_cast<int>(matrix.m()));
  Vector<double> x(matrix.domain());
  EXPECT_EQ(solver.solve(x, device_vector(b)).upkeep, Upkeep::keep);
  std::vector<Report> reports;
  for (const double contrast : contrasts) {
    matrix.update_values(values_of(rescaled_laplacian(contrast)));
    x = 0;
    reports.push_back(solver.solve(x, device_vector(b)));
    EXPECT_TRUE(has_solved(reports.back(), rescaled_laplacian(contrast), numbers(x), b));
  }
  return reports;
}

TEST(Sequences, KeepThePreconditionerThroughSmallChanges) {
  for (const char* preconditioner : {"ic", "amg"})
    for (const Report& report : solve_in_turn({1e-5, 2e-5, 3e-5}, Options().set("preconditioner", preconditioner)))
      EXPECT_EQ(report.upkeep, Upkeep::keep) << preconditioner;
}

TEST(Sequences, RenewItWithinTheSolveThatALargeChangeSpoils) {
  Options options = Options().set("preconditioner", "ic");
  options.control.history = true;
  const Report adaptive = solve_in_turn({4}, options).back();
  const Report kept = solve_in_turn({4}, options.set("upkeep", "keep")).back();
  EXPECT_EQ(adaptive.upkeep, Upkeep::refresh);
  EXPECT_LT(adaptive.iterations, kept.iterations / 4);
  EXPECT_EQ(adaptive.history.size(), adaptive.iterations + 1U);
}

TEST(Sequences, DoAsANamedUpkeepSays) {
  for (const Upkeep upkeep : {Upkeep::keep, Upkeep::refresh, Upkeep::rebuild})
    for (const Report& report :
         solve_in_turn({1e-5, 0.5}, Options().set("preconditioner", "amg").set("upkeep", to_string(upkeep))))
      EXPECT_EQ(report.upkeep, upkeep);
}

TEST(Sequences, DecideAlikeInEveryRun) {
  std::vector<double> drift;
  for (int step = 1; step <= 12; ++step) drift.push_back(0.03 * step);
  const std::vector<Report> first = solve_in_turn(drift, Options().set("preconditioner", "ic"));
  const std::vector<Report> second = solve_in_turn(drift, Options().set("preconditioner", "ic"));
  int renewals = 0;
  for (std::size_t step = 0; step < drift.size(); ++step) {
    EXPECT_EQ(first[step].upkeep, second[step].upkeep);
    EXPECT_EQ(first[step].residual, second[step].residual);
    renewals += first[step].upkeep != Upkeep::keep;
  }
  EXPECT_GT(renewals, 0);
  EXPECT_LT(renewals, 12);
}

TEST(Sequences, HoldTheIterationLimitAcrossARenewal) {
  auto matrix = device_matrix(rescaled_laplacian(0));
  Solver<double> solver(matrix, Options().set("preconditioner", "ic"));
  const auto b = device_vector(integers(static_cast<int>(matrix.m())));
  Vector<double> x(matrix.domain());
  const int limit = solver.solve(x, b).iterations + 15;
  matrix.update_values(values_of(rescaled_laplacian(4)));
  solver.control().max_iterations = limit;
  const Report report = solver.solve(x, b);
  EXPECT_EQ(report.status, Status::iteration_limit);
  EXPECT_EQ(report.iterations, limit);
}

}  // namespace
}  // namespace kola::test
