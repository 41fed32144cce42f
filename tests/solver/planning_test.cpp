// When `auto` takes the direct solve.
#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

Report solved(Solver<double>& solver, const HostMatrix& A) {
  Vector<double> x(A.m);
  const Numbers b = integers(A.m);
  Report report = solver.solve(x, device_vector(b));
  EXPECT_TRUE(is_truthful(report, A, numbers(x), b));
  return report;
}

Report solved(const HostMatrix& A, const Options& options = {}) {
  Solver<double> solver(device_matrix(A), options);
  return solved(solver, A);
}

TEST(Planning, KeepsAMethodThatConvergesFast) { EXPECT_EQ(solved(laplacian(150)).preconditioner, "amg"); }

TEST(Planning, LeavesWavesToTheDirectSolveWithoutTryingILUT) {
  const Report report = solved(waves(150));
  EXPECT_TRUE(report.converged()) << report;
  EXPECT_EQ(report.solver, "direct");
  EXPECT_FALSE(mentions(report, "ilut"));
}

TEST(Planning, TakesNoDirectSolveThatIsForbidden) {
  for (const auto& [key, value] : {std::pair("auto.direct", "false"), {"direct.max_rows", "6399"}, {"solver", "gmres"}})
    EXPECT_NE(solved(waves(80), Options().set(key, value).set("max_iterations", "500")).solver, "direct");
}

TEST(Planning, KeepsTheFactorsForLaterSolvesAndRefreshes) {
  const HostMatrix A = waves(150);
  auto matrix = device_matrix(A);
  Solver<double> solver(matrix, Options().set("upkeep", "refresh"));
  ASSERT_EQ(solved(solver, A).solver, "direct");
  EXPECT_LE(solved(solver, A).iterations, 2);
  matrix.update_values(values_of(scaled(A, 3)));
  const Report refreshed = solved(solver, scaled(A, 3));
  EXPECT_EQ(refreshed.upkeep, Upkeep::refresh);
  EXPECT_LE(refreshed.iterations, 2);
  EXPECT_TRUE(mentions(refreshed, "kept the direct solve"));
}

/// Multipliers tie every fifth node to the first.
HostMatrix with_rigid_spider(HostMatrix A) {
  const int nodes = A.m;
  for (int slave = 1; slave < nodes; slave += 5) {
    A.entries.insert(A.entries.end(), {{A.m, slave, 1}, {slave, A.m, 1}, {A.m, 0, -1}, {0, A.m, -1}});
    A.n = ++A.m;
  }
  return A;
}

TEST(Planning, FormsNoSchurComplementForARigidSpider) {
  const Report report = solved(with_rigid_spider(laplacian(100)));
  EXPECT_TRUE(report.converged()) << report;
  EXPECT_FALSE(mentions(report, "schur"));
}

TEST(Planning, RefusesAHugeSchurComplementThatIsNamed) {
  const auto matrix = device_matrix(with_rigid_spider(laplacian(250)));
  EXPECT_TRUE(throws<SetupError>("about 156", [&] { return PreconditionSchur<double>(matrix); }));
}

}  // namespace

}  // namespace kola::test
