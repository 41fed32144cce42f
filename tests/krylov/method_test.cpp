#include <sstream>

#include "support/on_device.hpp"

namespace kola::test {
namespace {

template <class Scalar>
class Convergence : public testing::Test {
 protected:
  static constexpr double default_rtol = std::is_same_v<Scalar, float> ? 1e-5 : 1e-8;

  static void expect_solved(const Recipe& recipe, const HostMatrix& A) {
    const Numbers b = integers(A.m, field_of<Scalar>);
    const auto [report, x] = solve_by_hand<Scalar>(recipe.options, A, b);
    EXPECT_TRUE(has_solved(report, A, x, b, default_rtol, epsilon_of<Scalar>)) << recipe;
    EXPECT_EQ(report.solver, recipe.options.get("solver"));
    EXPECT_EQ(report.preconditioner, recipe.options.get("preconditioner"));
  }
};
TYPED_TEST_SUITE(Convergence, Scalars);

TYPED_TEST(Convergence, ComesOnHermitianDefiniteSystems) {
  // Inner products are fused into the products, so node blocks and long rows matter here too.
  const HostMatrix plain = definite(laplacian(11), field_of<TypeParam>);
  const HostMatrix blocked = definite(in_blocks(with_dense_line(laplacian(12), 70), 3), field_of<TypeParam>);
  for (const Recipe& recipe : combinations())
    for (const HostMatrix* A : {&plain, &blocked}) this->expect_solved(recipe, *A);
}

TYPED_TEST(Convergence, ComesOnUnsymmetricSystems) {
  const Number turn = number(scalar<TypeParam>({2, 1}));
  const HostMatrix random = scaled(dominant(scattered(150, 150, 5), field_of<TypeParam>), turn);
  for (const Recipe& recipe : combinations()) {
    const PreconditionerKind kind = recipe.options.preconditioner;
    const SolverKind method = recipe.options.solver;
    if (method == SolverKind::cg || method == SolverKind::minres || kind == PreconditionerKind::ic) continue;
    this->expect_solved(recipe, scaled(convection(12), turn));
    // Chebyshev needs real eigenvalues, which upwinding has.
    if (kind != PreconditionerKind::chebyshev) this->expect_solved(recipe, random);
  }
}

TYPED_TEST(Convergence, ComesOnVeryLargeAndVerySmallMatrices) {
  // Powers of two, near 1e24 and 1e100, keep the matrix exact.
  const double large = std::is_same_v<TypeParam, float> ? 0x1p80 : 0x1p332;
  const HostMatrix A = definite(in_blocks(laplacian(4), 2), field_of<TypeParam>);
  for (const Recipe& recipe : combinations())
    for (const double factor : {large, 1 / large}) this->expect_solved(recipe, scaled(A, factor));
}

TYPED_TEST(Convergence, ReachesTheInteriorPastPenaltyRows) {
  // The guess is wrong in the penalty rows, so they also dominate the initial residual.
  HostMatrix A = definite(laplacian(6), field_of<TypeParam>);
  const double penalty = 0x1p100;
  for (int row = 0; row < 6; ++row) A.entries.push_back({row, row, penalty});
  const Numbers exact = integers(A.m, field_of<TypeParam>);
  for (Recipe recipe : combinations())
    for (const Reference reference : {Reference::rhs, Reference::initial_residual}) {
      recipe.options.control.reference = reference;
      const auto [report, x] = solve_by_hand<TypeParam>(recipe.options, A, multiply(A, exact), Numbers(A.m, 0.3));
      EXPECT_TRUE(report.converged()) << recipe << '\n' << report;
      EXPECT_TRUE(is_near(x, exact, 100 * this->default_rtol)) << recipe;  // Gershgorin bounds κ by 100
    }
}

TYPED_TEST(Convergence, TakesOneIterationForEachDistinctEigenvalue) {
  Numbers eigenvalues(100);
  for (int i = 0; i < 100; ++i) eigenvalues[i] = 1 + i % 4;
  const Numbers b = integers(100, field_of<TypeParam>);
  for (const Recipe& method : methods())
    EXPECT_EQ(solve_by_hand<TypeParam>(method.options, diagonal_matrix(eigenvalues), b).report.iterations, 4) << method;
}

class Controls : public testing::TestWithParam<Recipe> {
 protected:
  Options options = GetParam().options;
  const HostMatrix A = laplacian(15);
  const Numbers b = integers(A.m);
};
INSTANTIATE_TEST_SUITE_P(Each, Controls, testing::ValuesIn(methods()), testing::PrintToStringParamName());

TEST_P(Controls, HistoryHoldsTheResidualOfEachIterate) {
  EXPECT_TRUE(solve_by_hand(options, A, b).report.history.empty());
  options.control.history = true;
  options.gmres.restart = 5;
  const Report report = solve_by_hand(options, A, b).report;
  ASSERT_EQ(report.history.size(), report.iterations + 1U);
  EXPECT_EQ(report.history.back(), report.relative_residual);
  for (const int limit : {0, 1, 5, 6, 12}) {
    options.control.max_iterations = limit;
    EXPECT_NEAR(report.history[limit], residual_norm(A, solve_by_hand(options, A, b).x, b) / norm(b), 1e-12) << limit;
  }
}

TEST_P(Controls, CallbackHearsEachIterationOnce) {
  std::vector<double> heard = {1};
  options.control.history = true;
  options.control.callback = [&](int iteration, double estimate) {
    EXPECT_EQ(iteration, static_cast<int>(heard.size()));
    heard.push_back(estimate);
  };
  const Report report = solve_by_hand(options, A, b).report;
  EXPECT_TRUE(is_near(numbers(heard), numbers(report.history), 1e-14));
}

TEST_P(Controls, CallbackThatThrowsLeavesTheSolverUsable) {
  const auto matrix = device_matrix(A);
  Vector<double> x(A.m);
  auto solver = make_method(options);
  solver.control().callback = [](int iteration, double) {
    if (iteration == 3) throw std::domain_error("enough");
  };
  EXPECT_TRUE(throws<std::domain_error>("enough", [&] { return solver.solve(matrix, x, device_vector(b)); }));
  solver.control().callback = nullptr;
  x = 0;
  EXPECT_TRUE(solver.solve(matrix, x, device_vector(b)).converged());
  EXPECT_EQ(numbers(x), solve_by_hand(options, A, b).x);
}

TEST_P(Controls, SolveStopsAtTheFirstIterateWithinTheLooserTolerance) {
  options.control.history = true;
  for (const auto& [rtol, atol] : {std::pair(1e-3, 0.0), std::pair(0.0, 1e-3), std::pair(1e-12, 1e-3)}) {
    options.control.rtol = rtol;
    options.control.atol = atol;
    const double tolerance = std::max(rtol, atol / norm(b));
    const auto [report, x] = solve_by_hand(options, A, b);
    ASSERT_TRUE(has_solved(report, A, x, b, tolerance));
    EXPECT_GT(report.history.at(report.iterations - 1), tolerance);
  }
}

TEST_P(Controls, ToleranceMayReferToTheInitialResidual) {
  const Numbers load = multiply(A, b);
  const Numbers guess = plus(b, 1e-5, integers(A.m, Field::real, 2));
  const double initial = residual_norm(A, guess, load);
  options.control.rtol = 1e-3;
  EXPECT_EQ(solve_by_hand(options, A, load, guess).report.iterations, 0);
  options.control.reference = Reference::initial_residual;
  const auto [report, x] = solve_by_hand(options, A, load, guess);
  EXPECT_TRUE(has_solved(report, A, x, load, 1e-3 * initial / norm(load)));
  EXPECT_NEAR(report.relative_residual, residual_norm(A, x, load) / initial, 1e-9);

  const Report exact = solve_by_hand(options, A, load, b).report;
  EXPECT_TRUE(exact.converged());
  EXPECT_EQ(exact.relative_residual, 0);
}

TEST_P(Controls, OneSolverServesSystemsOfOtherSizesAndContexts) {
  auto solver = make_method(options);
  for (const int side : {4, 12, 4})
    for (const Context& context : {Context(), Context::on_new_stream()}) {
      const HostMatrix B = laplacian(side);
      Vector<double> x(B.m);
      const Report report = solver.solve(device_matrix(B, context), x, device_vector(integers(B.m)));
      EXPECT_TRUE(has_solved(report, B, numbers(x), integers(B.m)));
    }
}

TEST_P(Controls, MatrixFreeOperatorsGoWhereMatricesDo) {
  const LinearOperator<double> map(A.m, [this](Vector<double>& dst, const Vector<double>& src) {
    dst.copy_from(scalars(multiply(A, numbers(src))));
  });
  const LinearOperator<double> quarter(A.m, [](Vector<double>& dst, const Vector<double>& src) { dst.equ(0.25, src); });
  Vector<double> x(A.m);
  const Report report = make_method(options).solve(map, x, device_vector(b), quarter);
  EXPECT_TRUE(has_solved(report, A, numbers(x), b));
  EXPECT_EQ(report.preconditioner, "user");
}

TEST_P(Controls, InnerSolvePreconditionsFlexibleGMRES) {
  const auto matrix = device_matrix(A);
  options.control.rtol = 0.1;
  const auto inner = make_method(options).inverse(matrix, PreconditionJacobi<double>(matrix));
  Vector<double> x(A.m);
  const Report report = SolverFGMRES<double>().solve(matrix, x, device_vector(b), inner);
  EXPECT_TRUE(has_solved(report, A, numbers(x), b));
  EXPECT_LE(report.iterations, 8);  // each gains a digit at least
}

TEST_P(Controls, MisuseIsRefused) {
  const auto matrix = device_matrix(A);
  const auto load = device_vector(b);
  Vector<double> x(A.m);
  Vector<double> shorter(3);
  auto solver = make_method(options);
  const PreconditionJacobi<double> smaller(device_matrix(laplacian(2)));
  const PreconditionJacobi<double> foreign(device_matrix(A, Context::on_new_stream()));
  EXPECT_TRUE(throws<UsageError>("solution", [&] { return solver.solve(matrix, shorter, load); }));
  EXPECT_TRUE(throws<UsageError>("right-hand side", [&] { return solver.solve(matrix, x, shorter); }));
  EXPECT_TRUE(throws<UsageError>("right-hand side", [&] { return solver.solve(matrix, x, x); }));
  EXPECT_TRUE(throws<UsageError>("preconditioner", [&] { return solver.solve(matrix, x, load, smaller); }));
  EXPECT_TRUE(throws<UsageError>("contexts", [&] { return solver.solve(matrix, x, load, foreign); }));
  EXPECT_TRUE(throws<UsageError>("square", [&] { return solver.solve(device_matrix({A.m, 3, {}}), shorter, load); }));
  for (const double rtol : {-1.0, not_a_number}) {
    solver.control().rtol = rtol;
    EXPECT_TRUE(throws<OptionError>("rtol", [&] { return solver.solve(matrix, x, load); }));
  }
}

TEST(Restarts, ShorterThanACyclicShiftStagnate) {
  // The residual of GMRES stays at 1 until the last of the 10 steps.
  const HostMatrix shift = pattern(10, 10, [](int row) { return std::vector<int>{row + 1}; });
  Numbers b(10);
  b[0] = 1;
  for (const char* method : {"gmres", "fgmres"}) {
    Options options = Options().set("solver", method);
    const auto [report, x] = solve_by_hand(options.set("gmres.restart", "10"), shift, b);
    EXPECT_TRUE(has_solved(report, shift, x, b));
    EXPECT_EQ(report.iterations, 10);
    EXPECT_STREQ(to_string(solve_by_hand(options.set("gmres.restart", "9"), shift, b).report.status), "stagnated");
  }
  EXPECT_TRUE(throws<OptionError>("gmres.restart", [] { return SolverGMRES<double>({}, {0}); }));
}

TEST(Restarts, DoNotMendBicgstabOnARotation) {
  // r·Ar = 0 for every r, so each first step divides by zero.
  const HostMatrix rotation{2, 2, {{0, 1, 1}, {1, 0, -1}}};
  const auto [report, x] = solve_by_hand(Options().set("solver", "bicgstab"), rotation, {1, 2});
  EXPECT_STREQ(to_string(report.status), "breakdown");
  EXPECT_TRUE(is_truthful(report, rotation, x, {1, 2}));
}

TEST(Reports, PrintTheirVerdictMethodAndNotes) {
  Options options = Options().set("solver", "cg").set("preconditioner", "jacobi").set("max_iterations", "2");
  std::ostringstream out;
  out << solve_by_hand(options, laplacian(5), integers(25)).report;
  for (const char* words : {"iteration_limit after 2 iterations", "cg with preconditioner jacobi", "max_iterations"})
    EXPECT_NE(out.str().find(words), std::string::npos) << out.str();
}

}  // namespace
}  // namespace kola::test
