// The causes other than `singular`, and the advice that goes with each.
#include <chrono>
#include <thread>

#include "support/dense_oracles.hpp"
#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

Solution explained_solve(const HostMatrix& A, const Numbers& b, const Options& options = {}) {
  Vector<double> x(A.m);
  const Report report = solve(device_matrix(A), x, device_vector(b), options);
  EXPECT_NEAR(report.residual, residual_norm(A, numbers(x), b), 1e-3 * report.residual);
  if (!report.converged()) {
    EXPECT_EQ(report.notes.back().find(". "), std::string::npos) << "the advice is not one sentence\n" << report;
  }
  return {report, numbers(x)};
}

std::string ending(const Report& report) {
  return std::string(to_string(report.status)) + " " + to_string(report.cause);
}

/// A membrane that hangs on one soft spring, so that it sinks by 1 / softness.
HostMatrix barely_held(double softness) {
  HostMatrix A = scaled(insulated_laplacian(15), 0.7);
  A.entries.push_back({0, 0, 225 * softness});
  return A;
}

TEST(RoundingFloors, BelowAMillionthAreASuccessUnlessRtolIsNamed) {
  const HostMatrix A = barely_held(1e-9);
  const Numbers b(A.m, 1);
  for (const char* method : {"auto", "gmres", "direct"}) {
    Options options = Options().set("solver", method);
    const auto [report, x] = explained_solve(A, b, options);
    EXPECT_TRUE(has_solved(report, A, x, b));
    EXPECT_GT(report.relative_residual, 1e-8);
    EXPECT_TRUE(is_near(x, solve_accurately(A, b), 1e-8));

    const Report strict = explained_solve(A, b, options.set("rtol", "1e-8")).report;
    EXPECT_EQ(ending(strict), "stagnated rounding");
    EXPECT_TRUE(mentions(strict, "raise rtol"));
    EXPECT_FALSE(mentions(strict, "went on"));
  }
}

TEST(RoundingFloors, AboveAMillionthAreAFailure) {
  const Report report = explained_solve(barely_held(1e-12), Numbers(225, 1)).report;
  EXPECT_EQ(ending(report), "stagnated rounding");
  EXPECT_TRUE(mentions(report, "barely held"));
}

TEST(RoundingFloors, OfAMatrixFreeOperatorAreEstimated) {
  for (const auto& [softness, expected] : {std::pair(1e-9, Cause::none), {1e-12, Cause::rounding}}) {
    const auto matrix = device_matrix(barely_held(softness));
    const LinearOperator<double> free(225, [&](Vector<double>& y, const Vector<double>& x) { matrix.vmult(y, x); });
    Vector<double> x(225);
    const Report report = SolverCG<double>().solve(free, x, device_vector(Numbers(225, 1)));
    EXPECT_EQ(report.cause, expected) << report;
  }
}

TEST(Divergence, IsCalledSoEarlyAndCostsNoBetterIterate) {
  const HostMatrix A = waves(40);
  const Options options =
      Options().set("solver", "bicgstab").set("preconditioner", "ilu").set("ilu.ordering", "natural");
  const auto [report, x] = explained_solve(A, integers(A.m), options);
  EXPECT_EQ(ending(report), "breakdown diverged") << report;
  EXPECT_LT(report.iterations, 300);
  EXPECT_LE(report.relative_residual, 1);
  EXPECT_TRUE(mentions(report, "try solver gmres"));
}

TEST(Slowness, GetsAdviceThatApplies) {
  const HostMatrix A = waves(40);
  const Report cut_short = explained_solve(laplacian(30), integers(900), Options().set("max_iterations", "2")).report;
  EXPECT_EQ(ending(cut_short), "iteration_limit slow");
  EXPECT_TRUE(mentions(cut_short, "raise max_iterations"));

  Options options = Options().set("ilut.fill", "0").set("auto.direct", "false").set("patience", "20");
  const Report exhausted = explained_solve(A, integers(A.m), options).report;
  EXPECT_TRUE(mentions(exhausted, "try solver direct"));
  options.set("solver", "gmres").set("preconditioner", "jacobi");
  EXPECT_TRUE(mentions(explained_solve(A, integers(A.m), options).report, "leave it to auto"));
}

TEST(Fallbacks, NameRowsForEitherReaderWithoutAdvisingAuto) {
  const HostMatrix A = disconnected(laplacian(2), tridiagonal(2, 1e6, 1, 1e6));
  const Report report = explained_solve(A, integers(A.m)).report;
  EXPECT_TRUE(mentions(report, "failed pivot in row"));
  EXPECT_NE(report.one_based().notes, report.notes);
  EXPECT_FALSE(mentions(report, "Try"));
}

TEST(Fallbacks, AreBookedAsSetup) {
  Solver<double> solver(device_matrix(waves(12)));
  Vector<double> x(144);
  const Report without = solver.solve(x, Vector<double>(144));
  const Report with = solver.solve(x, device_vector(integers(144)));
  ASSERT_TRUE(mentions(with, "went on"));
  EXPECT_GT(with.setup_seconds, without.setup_seconds);
}

TEST(TimeLimits, EndASolveWithItsBestIterate) {
  const HostMatrix A = laplacian(30);
  for (const Recipe& recipe : methods()) {
    auto solver = make_method(recipe.options);
    Vector<double> x(A.m);
    const auto matrix = device_matrix(A);
    static_cast<void>(solver.solve(matrix, x, device_vector(integers(A.m))));  // so that all kernels are loaded
    solver.control().time_limit = 0.5;
    solver.control().callback = [](int iteration, double) {
      if (iteration == 5) std::this_thread::sleep_for(std::chrono::milliseconds(500));
    };
    x = 0;
    const Report report = solver.solve(matrix, x, device_vector(integers(A.m)));
    EXPECT_EQ(ending(report), "iteration_limit time_limit") << recipe;
    EXPECT_LE(report.iterations, 6) << recipe;  // a GPU has one more under way
    EXPECT_TRUE(is_truthful(report, A, numbers(x), integers(A.m))) << recipe;
    EXPECT_LE(report.relative_residual, 1) << recipe;
  }
}

TEST(TimeLimits, CutASetupShortAndLeaveTheSolverUsable) {
  const HostMatrix A = laplacian(20);
  for (const auto& [key, value] : {std::pair("solver", "auto"), {"solver", "direct"}, {"preconditioner", "ilut"}}) {
    Solver<double> solver(device_matrix(A), Options().set(key, value).set("time_limit", "0"));
    auto x = device_vector(Numbers(A.m, 1));
    const Report report = solver.solve(x, device_vector(integers(A.m)));
    EXPECT_EQ(ending(report), "iteration_limit time_limit");
    EXPECT_NE(report.solver, "auto");
    EXPECT_EQ(numbers(x), Numbers(A.m, 1));
    EXPECT_TRUE(is_truthful(report, A, numbers(x), integers(A.m)));
    solver.control().time_limit = 1000;
    EXPECT_TRUE(solver.solve(x, device_vector(integers(A.m))).converged());
  }
}

TEST(TimeLimits, ThatAreNotReachedChangeNoBit) {
  const HostMatrix A = waves(20);
  EXPECT_EQ(explained_solve(A, integers(A.m), Options().set("time_limit", "1000")).x,
            explained_solve(A, integers(A.m)).x);
}

}  // namespace
}  // namespace kola::test
