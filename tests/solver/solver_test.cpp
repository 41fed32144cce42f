#include "support/on_device.hpp"

namespace kola::test {
namespace {

template <class Scalar>
Solution solve_with(Solver<Scalar>& solver, const Numbers& b) {
  Vector<Scalar> x(solver.domain());
  const Report report = solver.solve(x, device_vector<Scalar>(b, solver.context()));
  return {report, numbers(x)};
}

/// Calls solve(), and checks that its report is truthful.
Report checked_solve(const HostMatrix& A, const Options& options = {}) {
  const Numbers b = integers(A.m);
  Vector<double> x(A.m);
  Report report = solve(device_matrix(A), x, device_vector(b), options);
  EXPECT_TRUE(is_truthful(report, A, numbers(x), b, options.control.rtol.value_or(1e-8)));
  return report;
}

std::string outcome(const Report& report) {
  return report.solver + " " + report.preconditioner + " " + to_string(report.status);
}

/// Symmetric with a positive diagonal, but indefinite.
HostMatrix helmholtz() {
  HostMatrix A = laplacian(5);
  for (int row = 0; row < A.m; ++row) A.entries.push_back({row, row, -1.5});
  return A;
}

HostMatrix saddle_point() { return {3, 3, {{0, 0, 2}, {1, 1, 3}, {0, 2, 1}, {2, 0, 1}, {1, 2, 1}, {2, 1, 1}}}; }

template <class Scalar>
class Defaults : public testing::Test {};
TYPED_TEST_SUITE(Defaults, Scalars);

TYPED_TEST(Defaults, SolveSymmetricAndUnsymmetricSystems) {
  const Field field = field_of<TypeParam>;
  const double rtol = std::is_same_v<TypeParam, float> ? 1e-5 : 1e-8;
  for (const auto& [A, preconditioner] :
       {std::pair(definite(laplacian(12), field), "ic"), std::pair(dominant(laplacian(12), field), "ilu")}) {
    Solver<TypeParam> solver(device_matrix<TypeParam>(A));
    const Numbers b = integers(A.m, field);
    const auto [report, x] = solve_with(solver, b);
    EXPECT_TRUE(has_solved(report, A, x, b, rtol, epsilon_of<TypeParam>));
    EXPECT_EQ(report.preconditioner, preconditioner);
    EXPECT_EQ(report.peak_bytes, solver.context().peak_bytes());
  }
}

TEST(AutomaticChoice, FollowsTheMatrixAndSaysWhy) {
  const auto expect_choice = [](const HostMatrix& A, const char* expected, const char* reason) {
    const Report report = checked_solve(A);
    EXPECT_EQ(outcome(report), expected);
    EXPECT_TRUE(mentions(report, reason));
  };
  expect_choice(laplacian(9), "cg ic converged", "is symmetric");
  expect_choice(scaled(laplacian(9), -1), "cg ic converged", "is symmetric");
  expect_choice(convection(9), "bicgstab ilu converged", "not symmetric");
  expect_choice(disconnected(laplacian(4), scaled(laplacian(4), -1)), "bicgstab ilu converged", "definite");
  expect_choice(saddle_point(), "gmres ilut converged", "zeros on its diagonal");
  EXPECT_TRUE(checked_solve({0, 0, {}}).converged());
}

TEST(AutomaticChoice, CompletesHalfAChoice) {
  EXPECT_EQ(outcome(checked_solve(laplacian(9), Options().set("solver", "fgmres"))), "fgmres ic converged");
  EXPECT_EQ(outcome(checked_solve(laplacian(9), Options().set("preconditioner", "jacobi"))), "cg jacobi converged");
  EXPECT_EQ(outcome(checked_solve(convection(9), Options().set("preconditioner", "none"))), "bicgstab none converged");
}

TEST(AutomaticChoice, GoesOnWhenCGFindsTheMatrixIndefinite) {
  Options options;
  int heard = 0;
  options.control.history = true;
  options.control.callback = [&](int iteration, double) { EXPECT_EQ(iteration, ++heard); };
  const Report report = checked_solve(helmholtz(), options);
  EXPECT_EQ(outcome(report), "minres ic converged");
  EXPECT_TRUE(mentions(report, "ended as indefinite"));
  EXPECT_FALSE(mentions(report, "Try gmres"));
  EXPECT_EQ(report.iterations, heard);
  EXPECT_EQ(report.history.size(), heard + 1U);
}

TEST(AutomaticChoice, SharesTheIterationLimitAmongItsAttempts) {
  const Report report = checked_solve(helmholtz(), Options().set("max_iterations", "6"));
  EXPECT_STREQ(to_string(report.status), "iteration_limit");
  EXPECT_EQ(report.iterations, 6);
}

TEST(AutomaticChoice, GoesOnWhenTheFactorisationDoesNotExist) {
  const Report report = checked_solve(tridiagonal(2, 1e6, 1, 1e6));
  EXPECT_TRUE(report.converged()) << report;
  EXPECT_TRUE(mentions(report, "failed pivot"));
}

TEST(AutomaticChoice, RepeatsItselfAfterAFallback) {
  Solver<double> solver(device_matrix(helmholtz()));
  const Solution first = solve_with(solver, integers(25));
  const Solution second = solve_with(solver, integers(25));
  EXPECT_EQ(second.x, first.x);
  EXPECT_EQ(second.report.notes, first.report.notes);
}

TEST(AutomaticChoice, RebuildsSinglePrecisionFactorsWhenTheSolveStagnates) {
  const Report report =
      checked_solve(laplacian(9), Options().set("precision", "float").set("rtol", "1e-30").set("auto.direct", "false"));
  EXPECT_EQ(outcome(report), "cg ic stagnated");
  EXPECT_TRUE(mentions(report, "rebuilt in double"));
}

TEST(ExplicitChoice, GivesWhatComposingByHandGives) {
  const HostMatrix A = definite(nine_point_laplacian(8));
  const Numbers b = integers(A.m);
  for (const Recipe& recipe : combinations()) {
    Solver<double> solver(device_matrix(A), recipe.options);
    const Solution automatic = solve_with(solver, b);
    const Solution by_hand = solve_by_hand(recipe.options, A, b);
    EXPECT_EQ(outcome(automatic.report), outcome(by_hand.report));
    EXPECT_TRUE(is_near(automatic.x, by_hand.x, recipe.repeatability())) << recipe;
    EXPECT_TRUE(automatic.report.notes.empty()) << automatic.report;
  }
}

TEST(ExplicitChoice, EndsWhenItsPatienceRunsOut) {
  for (Recipe recipe : methods()) {
    const Report hasty = checked_solve(laplacian(30), recipe.options.set("patience", "2"));
    EXPECT_STREQ(to_string(hasty.status), "stagnated") << recipe;
    EXPECT_EQ(hasty.iterations, 2) << recipe;
    EXPECT_EQ(checked_solve(laplacian(30), recipe.options.set("patience", "100")).iterations,
              checked_solve(laplacian(30), recipe.options.set("patience", "0")).iterations);
  }
}

TEST(ExplicitChoice, IsNeverReplaced) {
  EXPECT_EQ(outcome(checked_solve(helmholtz(), Options().set("solver", "cg"))), "cg ic indefinite");
  EXPECT_EQ(outcome(checked_solve(helmholtz(), Options().set("preconditioner", "ic"))), "minres ic converged");
  EXPECT_THROW(Solver<double>(device_matrix(convection(4)), Options().set("preconditioner", "ic")), SetupError);
  for (const char* name : {"jacobi", "chebyshev", "ic", "ilu", "amg"}) {
    const Options options = Options().set("preconditioner", name);
    EXPECT_TRUE(throws<SetupError>("row 2", [&] { return checked_solve(saddle_point(), options); }));
  }
}

TEST(Solvers, RefuseRectangularMatricesAndOptionsOutOfRange) {
  EXPECT_TRUE(throws<UsageError>("square", [] { return Solver<double>(device_matrix({2, 3, {}})); }));
  Options options;
  options.gmres.restart = 0;
  EXPECT_TRUE(throws<OptionError>("gmres.restart", [&] { return checked_solve(laplacian(3), options); }));
}

TEST(Solvers, UseNewValuesAtOnceAndAKeptPreconditionerUntilRefresh) {
  const HostMatrix B = definite(laplacian(12));
  const Numbers b = integers(B.m);
  auto matrix = device_matrix(laplacian(12));
  Solver<double> solver(matrix, Options().set("upkeep", "keep"));
  EXPECT_TRUE(solve_with(solver, b).report.converged());
  matrix.update_values(values_of(B));
  const Solution stale = solve_with(solver, b);
  EXPECT_TRUE(has_solved(stale.report, B, stale.x, b));

  solver.refresh();
  const Solution refreshed = solve_with(solver, b);
  Solver<double> fresh(device_matrix(B));
  EXPECT_EQ(refreshed.x, solve_with(fresh, b).x);
  EXPECT_LT(refreshed.report.iterations, stale.report.iterations);
}

TEST(Solvers, ChooseAnewWhenARefreshFindsOtherValues) {
  auto matrix = device_matrix(laplacian(9));
  Solver<double> solver(matrix);
  matrix.update_values(values_of(convection(9)));
  solver.refresh();
  EXPECT_EQ(outcome(solve_with(solver, integers(81)).report), "bicgstab ilu converged");
}

TEST(Solvers, RecoverFromAFailedRefresh) {
  auto matrix = device_matrix(diagonal_matrix({1, 1}));
  Solver<double> solver(matrix, Options().set("preconditioner", "jacobi"));
  matrix.update_values({1, 0});
  EXPECT_THROW(solver.refresh(), SetupError);
  EXPECT_TRUE(throws<UsageError>("Refresh", [&] { return solve_with(solver, {1, 1}); }));
  matrix.update_values({2, 4});
  solver.refresh();
  EXPECT_TRUE(is_near(solve_with(solver, {2, 4}).x, {1, 1}, 1e-15));
}

TEST(Solvers, NeedReinitForANewPatternAndKeepTheirOptions) {
  auto matrix = device_matrix(laplacian(4));
  Solver<double> solver(matrix, Options().set("solver", "gmres"));
  solver.control().rtol = 1e-12;
  const HostMatrix B = convection(10);
  reinit_matrix(matrix, B);
  EXPECT_TRUE(throws<UsageError>("reinit", [&] { solver.refresh(); }));
  EXPECT_TRUE(throws<UsageError>("reinit", [&] { return solve_with(solver, integers(16)); }));
  solver.reinit(matrix);
  const auto [report, x] = solve_with(solver, integers(B.m));
  EXPECT_TRUE(has_solved(report, B, x, integers(B.m), 1e-12));
  EXPECT_EQ(report.solver, "gmres");
}

TEST(Solvers, ActAsTheInverse) {
  const HostMatrix A = convection(9);
  const Numbers x = integers(A.m);
  const LinearOperator<double> inverse = Solver<double>(device_matrix(A), Options().set("rtol", "1e-12"));
  EXPECT_TRUE(is_near(vmult(inverse, multiply(A, x)), x, 1e-10));  // the condition number is below 100

  Vector<double> y(A.m);
  const Report report = SolverFGMRES<double>().solve(device_matrix(A), y, device_vector(x), inverse);
  EXPECT_TRUE(has_solved(report, A, numbers(y), x));
  EXPECT_EQ(report.iterations, 1);
}

TEST(Solvers, OnTwoContextsAreIndependent) {
  const HostMatrix A = laplacian(30);
  const HostMatrix B = convection(30);
  const Numbers b = integers(A.m);
  Solver<double> alone_first(device_matrix(A));
  Solver<double> alone_second(device_matrix(B));
  const Numbers expected_first = solve_with(alone_first, b).x;
  const Numbers expected_second = solve_with(alone_second, b).x;

  const std::size_t default_bytes = Context().allocated_bytes();
  Solver<double> first(device_matrix(A, Context::on_new_stream()));
  Solver<double> second(device_matrix(B, Context::on_new_stream()));
  // The second solves in the middle of the first's iteration.
  Numbers nested;
  first.control().callback = [&](int iteration, double) {
    if (iteration == 3) nested = solve_with(second, b).x;
  };
  EXPECT_EQ(solve_with(first, b).x, expected_first);
  EXPECT_EQ(nested, expected_second);
  EXPECT_EQ(Context().allocated_bytes(), default_bytes);
}

}  // namespace
}  // namespace kola::test
