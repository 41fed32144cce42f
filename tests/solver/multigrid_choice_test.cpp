// When `auto` takes multigrid, and what follows if that fails.
#include "solver/ladder.hpp"
#include "support/interruptions.hpp"
#include "support/multigrid.hpp"

namespace kola::test {
namespace {

Report solve_automatically(const Model& model, const Options& options = {}) {
  Vector<double> x(model.A.m);
  Report report = solve(model_matrix(model), x, device_vector(model.b), options);
  EXPECT_TRUE(is_truthful(report, model.A, numbers(x), model.b, 1e-8));
  return report;
}

HostMatrix with_diagonal_shift(HostMatrix A, double shift) {
  for (int row = 0; row < A.m; ++row) A.entries.push_back({row, row, shift});
  return A;
}

TEST(MultigridChoice, KeepsTheIterationsFewAtSmallSizes) {
  for (const int size : {1, 2, 3, 4, 6, 9, 12}) {
    const auto iterations = [&](const char* family) {
      return iterations_for(from_gallery(detail::join(family, ":", size)), Options());
    };
    EXPECT_LE(iterations("poisson"), limit_for({13, 13})) << size;
    EXPECT_LE(iterations("tets"), limit_for({18, 18})) << size;
    EXPECT_LE(iterations("elasticity"), limit_for({14, 15})) << size;
  }
}

TEST(MultigridChoice, BuildsNoDenseLevelsUnderALargeMassTerm) {
  Solver<double> solver(model_matrix(from_gallery("unsteady_stokes:6")));
  ASSERT_NE(solver.hierarchy(), nullptr);
  EXPECT_LT(solver.hierarchy()->operator_complexity(), 1.01);
}

TEST(MultigridChoice, IsForMatricesWhoseRowsMostlySumToZero) {
  for (const char* problem : {"poisson:12", "convection:12", "neumann:8"}) {
    const Report report = solve_automatically(from_gallery(problem));
    EXPECT_EQ(report.preconditioner, "amg") << problem;
    EXPECT_TRUE(mentions(report, "sum to nearly zero"));
  }
  EXPECT_TRUE(mentions(solve_automatically(from_gallery("elasticity:4")), "near-nullspace"));
}

TEST(MultigridChoice, IsNotForALargeMassTermOrATinySystem) {
  EXPECT_EQ(solve_automatically(model_of(with_diagonal_shift(laplacian(40), 1))).preconditioner, "ic");
  EXPECT_EQ(solve_automatically(model_of(laplacian(12))).preconditioner, "ic");
  EXPECT_EQ(Solver<double>(device_matrix(laplacian(12))).hierarchy(), nullptr);
}

TEST(MultigridChoice, GivesWayOnAnIndefiniteMatrix) {
  const Report report = solve_automatically(model_of(with_diagonal_shift(laplacian(20), -0.06)));
  EXPECT_TRUE(report.converged()) << report;
  EXPECT_TRUE(mentions(report, "cg with preconditioner amg ended as indefinite"));
}

TEST(MultigridChoice, GivesWayEarlyToILUUnlessTheUserNamedIt) {
  const Model model = model_of(tridiagonal(3000, -2.9, 2, 0.9));  // central differences at a cell Péclet number of 3.8
  const Report report = solve_automatically(model, Options().set("amg.smoother", "l1_jacobi"));
  EXPECT_TRUE(report.converged()) << report;
  EXPECT_TRUE(mentions(report, "went on to bicgstab with preconditioner ilu"));
  EXPECT_TRUE(mentions(report, "amg"));
  EXPECT_FALSE(mentions(report, "rebuilt in double"));
  EXPECT_EQ(detail::Ladder(Options().set("preconditioner", "amg"), {3000}).first().patience, 0);
}

TEST(MultigridChoice, GivesWayWhenMemoryRunsOut) {
  const Model model = from_gallery("poisson:12");
  const auto matrix = model_matrix(model);
  int first_to_survive = 0;
  std::optional<Solver<double>> solver;
  while (!survives_until_kernel(first_to_survive, [&] { solver.emplace(matrix); })) ++first_to_survive;
  Vector<double> x(model.A.m);
  const Report report = solver->solve(x, device_vector(model.b));
  EXPECT_TRUE(report.converged()) << report;
  EXPECT_EQ(report.preconditioner, "ic");
}

TEST(MultigridPrecision, StaysSingleUnlessRoundingWouldHideAMode) {
  const auto is_single = [](const char* problem) {
    return PreconditionAMG<double>(model_matrix(from_gallery(problem))).summary().single_precision;
  };
  EXPECT_TRUE(is_single("poisson:26"));
  EXPECT_TRUE(is_single("anisotropy:26"));
  EXPECT_TRUE(is_single("neumann:26"));
  EXPECT_FALSE(is_single("jumps:20"));
}

}  // namespace
}  // namespace kola::test
