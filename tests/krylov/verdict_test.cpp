// Inputs that draw a wrong verdict from a careless solver, over every method and preconditioner.
#include "support/on_device.hpp"
#include "support/test_data.hpp"

namespace kola::test {
namespace {

class Verdicts : public testing::TestWithParam<Recipe> {
 protected:
  Options options = GetParam().options;
  const HostMatrix A = definite(nine_point_laplacian(9));
  const Numbers exact = integers(A.m);
  const Numbers b = multiply(A, exact);
};
INSTANTIATE_TEST_SUITE_P(Each, Verdicts, testing::ValuesIn(combinations()), testing::PrintToStringParamName());

TEST_P(Verdicts, ZeroRightHandSideGivesZero) {
  const auto [report, x] = solve_by_hand(options, A, Numbers(A.m), exact);
  EXPECT_TRUE(report.converged());
  EXPECT_EQ(report.iterations, 0);
  EXPECT_EQ(report.relative_residual, 0);
  EXPECT_EQ(x, Numbers(A.m));
}

TEST_P(Verdicts, ExactGuessIsLeftAlone) {
  const auto [report, x] = solve_by_hand(options, A, b, exact);
  EXPECT_TRUE(report.converged());
  EXPECT_EQ(report.iterations, 0);
  EXPECT_EQ(x, exact);
}

TEST_P(Verdicts, TinySystemTakesOneIterationAtMost) {
  for (const int size : {0, 1}) {
    const HostMatrix tiny = diagonal_matrix(Numbers(size, 4));
    const auto [report, x] = solve_by_hand(options, tiny, Numbers(size, 2));
    EXPECT_TRUE(has_solved(report, tiny, x, Numbers(size, 2)));
    EXPECT_EQ(report.iterations, size);
  }
}

TEST_P(Verdicts, NegativeDefiniteMatrixIsSolvedLikeItsNegative) {
  const auto [report, x] = solve_by_hand(options, scaled(A, -1), b);
  EXPECT_TRUE(has_solved(report, scaled(A, -1), x, b));
  EXPECT_EQ(report.iterations, solve_by_hand(options, A, b).report.iterations);
}

TEST_P(Verdicts, ScalingChangesNeitherVerdictNorIterations) {
  const int iterations = solve_by_hand(options, A, b).report.iterations;
  for (const double of_matrix : {1e-100, 1.0, 1e100})
    for (const double of_rhs : {1e-100, 1.0, 1e100}) {
      SCOPED_TRACE(testing::Message() << "A times " << of_matrix << ", b times " << of_rhs);
      const auto [report, x] = solve_by_hand(options, scaled(A, of_matrix), scaled(b, of_rhs));
      EXPECT_TRUE(has_solved(report, scaled(A, of_matrix), x, scaled(b, of_rhs)));
      EXPECT_NEAR(report.iterations, iterations, std::ceil(0.1 * iterations));
    }
}

TEST_P(Verdicts, InconsistentSystemIsSingularWithASaneSolution) {
  // With zero row sums, the range is orthogonal to the constants.
  HostMatrix neumann = laplacian(8);
  const Numbers row_sums = multiply(neumann, Numbers(64, 1));
  for (int row = 0; row < 64; ++row) neumann.entries.push_back({row, row, -row_sums[row]});
  options.control.max_iterations = 500;
  for (const Numbers& load : {Numbers(64, 1), plus(integers(64), 2, Numbers(64, 1))}) {
    const auto [report, x] = solve_by_hand(options, neumann, load);
    EXPECT_STREQ(to_string(report.cause), "singular") << report;
    EXPECT_TRUE(is_truthful(report, neumann, x, load));
    EXPECT_LE(norm(x), norm(load) / 0.15);  // the least eigenvalue but zero is 2 − 2 cos(π/8)
  }
}

TEST_P(Verdicts, ToleranceBelowRoundingEndsAsStagnated) {
  options.control.rtol = 1e-30;
  const Numbers load = integers(A.m, Field::real, 2);
  const auto [report, x] = solve_by_hand(options, A, load);
  EXPECT_STREQ(to_string(report.status), "stagnated");
  EXPECT_STREQ(to_string(report.cause), "rounding");
  EXPECT_TRUE(is_truthful(report, A, x, load, 1e-30));
  EXPECT_LT(report.relative_residual, 1e-14);
}

TEST_P(Verdicts, RecurrenceIsNotBelievedOnNos7) {
  const std::filesystem::path file = test_data() / "matrices" / "nos7.mtx.gz";
  if (!std::filesystem::exists(file)) GTEST_SKIP() << file << " is absent";
  const HostMatrix nos7 = from_file(file);
  options.control.max_iterations = 600;
  for (const Numbers& load : {Numbers(nos7.m, 1), multiply(nos7, Numbers(nos7.m, 1))}) {
    const auto [report, x] = solve_by_hand(options, nos7, load);
    EXPECT_TRUE(is_truthful(report, nos7, x, load));
    EXPECT_EQ(report.converged() && !mentions(report, "rounding floor"), report.relative_residual <= 1e-8) << report;
  }
}

TEST_P(Verdicts, SolveAfterBadInputAndOtherSolvesEqualsAFreshOne) {
  auto matrix = device_matrix(A);
  matrix.set_backend(options.matrix_backend.value_or(Backend::kola));
  const auto preconditioner = make_preconditioner(options, matrix);
  auto solver = make_method(options);
  const auto solve_from = [&](const Numbers& guess, const Numbers& load) {
    auto x = device_vector(guess);
    const Report report = solver.solve(matrix, x, device_vector(load), preconditioner);
    return Solution{report, numbers(x)};
  };
  for (const double bad : {not_a_number, infinity}) {
    Numbers spoilt = b;
    spoilt[17] = bad;
    EXPECT_TRUE(throws<InputError>("17", [&] { return solve_from(exact, spoilt); }));
    EXPECT_TRUE(throws<InputError>("17", [&] { return solve_from(spoilt, b); }));
  }
  EXPECT_TRUE(solve_from(b, exact).report.converged());

  const Solution again = solve_from(Numbers(A.m), b);
  const Solution fresh = solve_by_hand(options, A, b);
  EXPECT_EQ(again.report.iterations, fresh.report.iterations);
  EXPECT_TRUE(is_near(again.x, fresh.x, GetParam().repeatability()));
}

TEST_P(Verdicts, GraphsChangeNoBit) {
  options.control.history = true;
  options.gmres.restart = 7;
  const Solution replayed = solve_by_hand(options, A, b);
  options.control.graphs = false;
  const Solution launched = solve_by_hand(options, A, b);
  EXPECT_TRUE(has_solved(launched.report, A, launched.x, b));
  EXPECT_TRUE(is_near(replayed.x, launched.x, GetParam().repeatability()));
  EXPECT_TRUE(is_near(numbers(replayed.report.history), numbers(launched.report.history), GetParam().repeatability()));
}

class MethodVerdicts : public Verdicts {};
INSTANTIATE_TEST_SUITE_P(Each, MethodVerdicts, testing::ValuesIn(methods()), testing::PrintToStringParamName());

TEST_P(MethodVerdicts, ExactPreconditionerTakesOneIteration) {
  options.ic.ordering = options.ilu.ordering = Ordering::natural;
  for (const auto& [kind, matrix] : {std::pair(PreconditionerKind::jacobi, diagonal_matrix(Numbers(81, 4))),
                                     std::pair(PreconditionerKind::jacobi, part_of(A, std::equal_to<>())),
                                     std::pair(PreconditionerKind::ic, tridiagonal(81, -1, 2, -1)),
                                     std::pair(PreconditionerKind::ilu, tridiagonal(81, -1, 2, -1))}) {
    options.preconditioner = kind;
    const auto [report, x] = solve_by_hand(options, matrix, b);
    EXPECT_TRUE(has_solved(report, matrix, x, b));
    EXPECT_EQ(report.iterations, 1);
  }
}

TEST_P(MethodVerdicts, IterationLimitLeavesTheLastIterate) {
  HostMatrix hilbert{40, 40, {}};
  for (int i = 0; i < 40; ++i)
    for (int j = 0; j < 40; ++j) hilbert.entries.push_back({i, j, 1.0 / (i + j + 1)});
  const Numbers load(40, 1);
  double last_estimate = 0;
  options.gmres.restart = 2;
  options.control.max_iterations = 3;
  options.control.callback = [&](int, double estimate) { last_estimate = estimate; };
  for (const PreconditionerKind kind : {PreconditionerKind::none, PreconditionerKind::jacobi}) {
    options.preconditioner = kind;
    const auto [report, x] = solve_by_hand(options, hilbert, load);
    EXPECT_STREQ(to_string(report.status), "iteration_limit");
    EXPECT_EQ(report.iterations, 3);
    EXPECT_NEAR(residual_norm(hilbert, x, load) / norm(load), last_estimate, 1e-9);
  }
}

TEST_P(MethodVerdicts, NaNFromAnOperatorEndsAsNotFinite) {
  const auto matrix = device_matrix(A);
  const auto identity = LinearOperator<double>::identity(matrix.range());
  const auto failing = [](const LinearOperator<double>& sound, int calls) {
    return LinearOperator<double>(sound.m(), [=](Vector<double>& dst, const Vector<double>& src) mutable {
      sound.vmult(dst, src);
      if (calls-- <= 0) dst.add(not_a_number);
    });
  };
  auto solver = make_method(options);
  for (const int calls : {0, 1, 4, 5})
    for (const bool in_matrix : {true, false}) {
      Vector<double> x(A.m);
      const Report report = in_matrix ? solver.solve(failing(matrix, calls), x, device_vector(b))
                                      : solver.solve(matrix, x, device_vector(b), failing(identity, calls));
      EXPECT_STREQ(to_string(report.status), "not_finite") << "after " << calls << " calls";
      EXPECT_TRUE(std::isfinite(norm(numbers(x))));
      const Report next = solver.solve(matrix, x, device_vector(b));
      EXPECT_TRUE(has_solved(next, A, numbers(x), b));
    }
}

TEST_P(MethodVerdicts, UndeclaredTriangleIsPointedOut) {
  options.control.max_iterations = 200;
  const HostMatrix upper = triangle_of(A, Triangle::upper);
  const auto [report, x] = solve_by_hand(options, upper, b);
  EXPECT_TRUE(is_truthful(report, upper, x, b));
  EXPECT_TRUE(mentions(report, "upper triangular"));
}

TEST(CGVerdicts, CurvatureThatVanishesOrChangesSignIsIndefinite) {
  for (const HostMatrix& A : {diagonal_matrix({1, -1}), diagonal_matrix({1, 2, 3, -1, 5, -4})}) {
    const Numbers b(A.m, 1);
    const auto [report, x] = solve_by_hand(Options().set("solver", "cg"), A, b);
    EXPECT_STREQ(to_string(report.status), "indefinite");
    EXPECT_TRUE(is_truthful(report, A, x, b));
    EXPECT_TRUE(mentions(report, "gmres"));
  }
}

}  // namespace
}  // namespace kola::test
