#include "solver/solver_base.hpp"
#include "support/meshes.hpp"
#include "support/panels.hpp"

namespace kola::test {
namespace {

using Settings = std::vector<std::pair<const char*, const char*>>;

Options options_of(const Settings& settings) {
  Options options;
  for (const auto& [key, value] : settings) options.set(key, value);
  return options;
}

std::vector<Numbers> loads(int rows, int count, Field field = Field::real) {
  std::vector<Numbers> all;
  all.reserve(count);
  for (int c = 0; c < count; ++c) all.push_back(integers(rows, field, c + 1));
  return all;
}

template <class Scalar>
std::vector<Solution> solve_together(Solver<Scalar>& solver, const std::vector<Numbers>& all) {
  std::vector<Vector<Scalar>> x, b;
  for (const Numbers& load : all) {
    b.push_back(device_vector<Scalar>(load));
    x.emplace_back(solver.domain());
  }
  const std::vector<Report> reports = solver.solve(x, b);
  std::vector<Solution> solutions;
  for (std::size_t c = 0; c < all.size(); ++c) solutions.push_back({reports[c], numbers(x[c])});
  return solutions;
}

template <class Scalar>
class Panels : public testing::Test {};
TYPED_TEST_SUITE(Panels, Scalars);

TYPED_TEST(Panels, GoThroughEachPreconditionerAsTheirColumnsDo) {
  const Model solid = clamped(free_truss(7, 3));
  const HostMatrix scalar = definite(with_dense_line(nine_point_laplacian(20), 3), field_of<TypeParam>);
  const HostMatrix general = dominant(in_blocks(laplacian(12), 2), field_of<TypeParam>);
  const HostMatrix with_fixed_rows =
      constrained(
          model_of(laplacian(30)), [](int row) { return row < 30; }, Dirichlet::columns_kept)
          .A;
  const std::vector<std::pair<HostMatrix, Settings>> cases = {
      {solid.A, {{"preconditioner", "amg"}}},
      {solid.A, {{"preconditioner", "amg"}, {"precision", "float"}, {"amg.cycle", "w"}}},
      {laplacian(60), {{"preconditioner", "amg"}, {"amg.sweeps", "3"}}},
      {laplacian(60), {{"preconditioner", "amg"}, {"amg.coarse_size", "2000"}}},
      {scalar, {{"preconditioner", "amg"}}},
      {general, {{"preconditioner", "amg"}}},
      {with_fixed_rows, {{"preconditioner", "amg"}}},
      {solid.A, {{"preconditioner", "ic"}, {"ic.ordering", "multicolour"}}},
      {scalar, {{"preconditioner", "ic"}, {"ic.ordering", "natural"}}},
      {general, {{"preconditioner", "ilu"}, {"ilu.level", "1"}, {"precision", "float"}}},
      {general, {{"preconditioner", "jacobi"}}},
      {general, {{"preconditioner", "lu"}}}};
  for (std::size_t k = 0; k < cases.size(); ++k) {
    const auto& [A, settings] = cases[k];
    const Solver<TypeParam> solver(device_matrix<TypeParam>(A), options_of(settings));
    auto& inverse = *static_cast<detail::SolverBase<TypeParam>&>(solver.action()).of_free_rows();
    EXPECT_TRUE(inverse.takes_panels()) << k;
    const std::vector<Numbers> columns = loads(A.m, 9, field_of<TypeParam>), results = times_panel(inverse, columns);
    const double rounding = inverse.is_narrowed() ? epsilon_of<float> : epsilon_of<TypeParam>;
    for (std::size_t c = 0; c < columns.size(); ++c)
      EXPECT_TRUE(is_near(results[c], vmult(LinearOperator<TypeParam>(inverse.shared_from_this()), columns[c]),
                          1000 * rounding))
          << k;
  }
}

TYPED_TEST(Panels, TakeTheIterationsOfTheirColumnsUnderEachMethod) {
  const HostMatrix hermitian = definite(nine_point_laplacian(16), field_of<TypeParam>);
  const HostMatrix general = dominant(nine_point_laplacian(16), field_of<TypeParam>);
  for (const auto& [A, method] : {std::pair(hermitian, "cg"), std::pair(hermitian, "minres"),
                                  std::pair(general, "bicgstab"), std::pair(general, "gmres")}) {
    Solver<TypeParam> solver(device_matrix<TypeParam>(A),
                             options_of({{"solver", method}, {"preconditioner", "jacobi"}, {"gmres.restart", "4"}}));
    solver.control().history = true;
    const std::vector<Numbers> b = loads(A.m, 19, field_of<TypeParam>);
    const std::vector<Solution> together = solve_together(solver, b);
    for (std::size_t c = 0; c < b.size(); ++c) {
      const Report& report = together[c].report;
      const Report alone = solve_together(solver, {b[c]})[0].report;
      EXPECT_TRUE(has_solved(report, A, together[c].x, b[c], std::is_same_v<TypeParam, float> ? 1e-5 : 1e-8,
                             epsilon_of<TypeParam>));
      EXPECT_NEAR(report.iterations, alone.iterations, 1) << method;
      ASSERT_EQ(report.history.size(), report.iterations + 1U);
      EXPECT_NEAR(report.history[2], alone.history[2], 1e-3 * alone.history[2]) << method;
    }
  }
}

TEST(LoadCases, ThatAreZeroEqualDependentTinyOrHugeDoNoHarm) {
  const HostMatrix A = laplacian(50);
  const Numbers u = integers(A.m), v = integers(A.m, Field::real, 2);
  Numbers mode(A.m);
  for (int i = 0; i < A.m; ++i)
    mode[i] = std::sin(M_PI * (i % 50 + 1) / 51) * std::sin(M_PI * std::floor(i / 50.0 + 1) / 51);
  const std::vector<Numbers> b = {u, Numbers(A.m), u, v, plus(u, 2, v), scaled(u, 1e-100), scaled(v, 1e100), mode};
  for (const Settings& settings :
       {Settings{}, Settings{{"preconditioner", "jacobi"}}, Settings{{"solver", "direct"}}}) {
    Solver<double> solver(device_matrix(A), options_of(settings));
    const std::vector<Solution> solutions = solve_together(solver, b);
    for (std::size_t c = 0; c < b.size(); ++c)
      EXPECT_TRUE(has_solved(solutions[c].report, A, solutions[c].x, b[c])) << c;
    EXPECT_EQ(solutions[1].x, Numbers(A.m));
    EXPECT_EQ(solutions[5].report.iterations, solutions[0].report.iterations);
  }
}

TEST(LoadCases, GetTheirOwnVerdictsOnASingularMatrix) {
  const HostMatrix A = insulated_laplacian(30);
  std::vector<Numbers> b = loads(A.m, 5);
  for (Numbers& load : b) load = multiply(A, load);
  b[2][7] += 100;
  for (const Settings& settings : {Settings{}, Settings{{"solver", "direct"}}}) {
    Solver<double> solver(device_matrix(A), options_of(settings));
    const std::vector<Solution> solutions = solve_together(solver, b);
    for (std::size_t c = 0; c < b.size(); ++c) {
      EXPECT_TRUE(is_truthful(solutions[c].report, A, solutions[c].x, b[c]));
      EXPECT_EQ(solutions[c].report.cause, c == 2 ? Cause::singular : Cause::none) << solutions[c].report;
    }
    EXPECT_NE(solver.free_motion(), nullptr);
  }
}

TEST(LoadCases, KeepToTheLimitsAndTellTheCallbackOfEachColumn) {
  const Model model = constrained(
      model_of(laplacian(40)), [](int row) { return row % 40 == 0; }, Dirichlet::columns_kept);
  Solver<double> solver(device_matrix(model.A), options_of({{"preconditioner", "ic"}, {"max_iterations", "3"}}));
  std::vector<int> heard;
  solver.control().callback = [&](int iteration, double /*residual*/) { heard.push_back(iteration); };
  const std::vector<Numbers> b = loads(model.A.m, 3);
  const std::vector<Solution> solutions = solve_together(solver, b);
  EXPECT_EQ(heard, std::vector({1, 2, 3, 1, 2, 3, 1, 2, 3}));
  for (std::size_t c = 0; c < b.size(); ++c) {
    EXPECT_EQ(solutions[c].report.status, Status::iteration_limit);
    EXPECT_LT(solutions[c].report.relative_residual, 0.5);
    EXPECT_TRUE(is_truthful(solutions[c].report, model.A, solutions[c].x, b[c]));
  }
}

TEST(LoadCases, FollowAutoToTheDirectSolve) {
  const HostMatrix A = waves(40);
  const std::vector<Numbers> b = loads(A.m, 7);
  Solver<double> solver(device_matrix(A));
  const std::vector<Solution> solutions = solve_together(solver, b);
  for (std::size_t c = 0; c < b.size(); ++c) EXPECT_TRUE(has_solved(solutions[c].report, A, solutions[c].x, b[c]));
  EXPECT_LE(solutions.back().report.iterations, solutions.front().report.iterations);
}

}  // namespace
}  // namespace kola::test
