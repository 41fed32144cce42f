#include "support/dense_oracles.hpp"
#include "support/iteration_limits.hpp"
#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

/// The rows with no entry on the diagonal.
std::vector<int> pressures_of(const HostMatrix& A) {
  std::vector<bool> has_diagonal(A.m);
  for (const Entry& entry : A.entries)
    if (entry.row == entry.column) has_diagonal[entry.row] = true;
  std::vector<int> rows;
  for (int row = 0; row < A.m; ++row)
    if (!has_diagonal[row]) rows.push_back(row);
  return rows;
}

/// Of trilinear elements on n³ unit cubes.
HostMatrix pressure_mass(int n) {
  const int side = n + 1;
  const auto line = [n](int i, int j) {
    return std::abs(i - j) > 1 ? 0 : i != j ? 1.0 / 6 : i % n == 0 ? 1.0 / 3 : 2.0 / 3;
  };
  HostMatrix M{side * side * side, side * side * side, {}};
  for (int i = 0; i < M.m; ++i)
    for (int j = 0; j < M.m; ++j)
      if (const double value = line(i % side, j % side) * line(i / side % side, j / side % side) *
                               line(i / side / side, j / side / side);
          value != 0)
        M.entries.push_back({i, j, value});
  return M;
}

int iterations_of(const HostMatrix& A, const Numbers& b, const Options& options = {}) {
  Vector<double> x(A.m);
  const Report report = solve(device_matrix(A), x, device_vector(b), options);
  EXPECT_TRUE(has_solved(report, A, numbers(x), b));
  EXPECT_EQ(report.preconditioner, "schur") << report;
  return report.iterations;
}

template <class Scalar>
class SchurOfAnyScalar : public testing::Test {};
TYPED_TEST_SUITE(SchurOfAnyScalar, Scalars);

TYPED_TEST(SchurOfAnyScalar, SolvesStokesWithAPressureOfMeanZero) {
  const Model model = from_gallery("stokes:3");
  const Numbers b = scaled(model.b, is_complex<TypeParam> ? Number(1, 2) : 1);
  for (const char* method : {"auto", "minres", "bicgstab"}) {
    Vector<TypeParam> x(model.A.m);
    const Report report =
        solve(device_matrix<TypeParam>(model.A), x, device_vector<TypeParam>(b), Options().set("solver", method));
    const Numbers solution = numbers(x);
    EXPECT_TRUE(has_solved(report, model.A, solution, b, std::is_same_v<TypeParam, float> ? 1e-5 : 1e-8,
                           epsilon_of<TypeParam>));
    EXPECT_EQ(report.preconditioner, "schur");
    EXPECT_TRUE(mentions(report, "constants are a null space"));
    Number sum = 0;
    for (const int row : pressures_of(model.A)) sum += solution[row];
    EXPECT_LT(std::abs(sum), 100 * epsilon_of<TypeParam> * norm(solution));
  }
}

TEST(Schur, TakesNearlyFlatIterationsFromSteadyFlowToShortTimeSteps) {
  for (const char* size : {":3", ":5", ":10"}) {  // thirty times the rows
    const Model steady = from_gallery(std::string("stokes") + size);
    const Model unsteady = from_gallery(std::string("unsteady_stokes") + size);
    for (const double share : {0.0, 1e-3, 1e-2, 1.0}) {
      HostMatrix A = scaled(steady.A, 1 - share);
      for (const Entry& entry : scaled(unsteady.A, share).entries) A.entries.push_back(entry);
      EXPECT_LE(iterations_of(A, steady.b), limit_for({32, 35})) << size << " with a share of " << share;
    }
  }
}

TEST(Schur, MindsNeitherTheSignsNorTheUnitsOfTheFields) {
  const Model model = from_gallery("stokes:3");
  const std::vector<int> pressures = pressures_of(model.A);
  const auto factor = [&](int row, double of_pressure) {
    return std::binary_search(pressures.begin(), pressures.end(), row) ? of_pressure : 1;
  };
  const int usual = iterations_of(model.A, model.b);
  for (const auto& [whole, of_rows, of_columns] :
       {std::tuple(-1.0, 1.0, 1.0), {1, -1, 1}, {1, 1, 1e-12}, {1e100, 1, 1}, {1e-100, 1, 1}}) {
    HostMatrix A = model.A;
    for (Entry& entry : A.entries) entry.value *= whole * factor(entry.row, of_rows) * factor(entry.column, of_columns);
    EXPECT_NEAR(iterations_of(A, model.b), usual, 2);
  }
}

TEST(Schur, FindsTheSecondFieldOfAMixedSolidByItsSignOrSkewEntriesOrIsTold) {
  Model model = from_gallery("stokes:3");
  const std::vector<int> pressures = pressures_of(model.A);
  for (const Entry& entry : pressure_mass(3).entries)
    model.A.entries.push_back({pressures[entry.row], pressures[entry.column], -1e-3 * entry.value});
  const int found = iterations_of(model.A, model.b);
  EXPECT_LE(found, 30);

  // With the second block row negated, the whole diagonal is positive.
  const auto scale_second_rows = [&](double factor) {
    for (Entry& entry : model.A.entries)
      if (std::binary_search(pressures.begin(), pressures.end(), entry.row)) entry.value *= factor;
  };
  scale_second_rows(-1);
  EXPECT_NEAR(iterations_of(model.A, model.b), found, 2);

  scale_second_rows(2);  // no longer skew
  auto matrix = device_matrix(model.A);
  EXPECT_TRUE(throws<SetupError>("set_second_field", [&] { return PreconditionSchur<double>(matrix); }));
  EXPECT_THROW(matrix.set_second_field({model.A.m}), InputError);
  matrix.set_second_field(pressures);
  Vector<double> x(model.A.m);
  const Report report = solve(matrix, x, device_vector(model.b));
  EXPECT_TRUE(has_solved(report, model.A, numbers(x), model.b));
  EXPECT_NEAR(report.iterations, found, 2);
  EXPECT_FALSE(mentions(report, "null space"));
}

TEST(Schur, TakesATrifleOnTheDiagonalForZero) {
  const Model model = from_gallery("stokes:3");
  for (const double other_sign : {1, -1}) {
    HostMatrix A = model.A;
    for (const int row : pressures_of(model.A))
      A.entries.push_back({row, row, row % 2 == 0 ? 1e-16 : other_sign * 1e-16});
    EXPECT_NEAR(iterations_of(A, model.b), iterations_of(model.A, model.b), 2);
  }
}

TEST(Schur, IsNeverHandedMatchedRowsAndIsRebuiltForNewFields) {
  const Model model = from_gallery("stokes:3");
  auto matrix = device_matrix(model.A);
  const Options matched = Options().set("preconditioner", "schur").set("matching", "true");
  EXPECT_TRUE(throws<SetupError>("would move rows", [&] { return Solver<double>(matrix, matched); }));
  Solver<double> solver(matrix, Options().set("preconditioner", "schur"));
  matrix.set_second_field({0});
  EXPECT_TRUE(throws<SetupError>("the first field", [&] { solver.refresh(); }));
}

TEST(Schur, FindsTheSecondFieldAgainAfterAnEmptyList) {
  const Model model = from_gallery("stokes:3");
  auto matrix = device_matrix(model.A);
  matrix.set_second_field({0});
  matrix.set_second_field({});
  Vector<double> x(model.A.m);
  const Report report = solve(matrix, x, device_vector(model.b));
  EXPECT_EQ(report.preconditioner, "schur");
  EXPECT_EQ(report.iterations, iterations_of(model.A, model.b));
}

TEST(Schur, TakesAMassMatrixOrAnyOperator) {
  const auto mass = device_matrix(pressure_mass(3));
  const auto iterations = [](const Model& model, const SparseMatrix<double>& A, const LinearOperator<double>& schur) {
    Vector<double> x(model.A.m);
    const Report report = SolverMinRes<double>().solve(A, x, device_vector(model.b), schur);
    EXPECT_TRUE(has_solved(report, model.A, numbers(x), model.b));
    return report.iterations;
  };
  for (const char* name : {"stokes:3", "unsteady_stokes:3"}) {
    const Model model = from_gallery(name);
    const auto A = device_matrix(model.A);
    EXPECT_LE(iterations(model, A, PreconditionSchur<double>::with_mass_matrix(A, mass)), limit_for({38, 38}));
  }
  const Model model = from_gallery("stokes:3");
  const auto A = device_matrix(model.A);
  EXPECT_LE(iterations(model, A, PreconditionSchur<double>::with_inverse(A, PreconditionLU<double>(mass))),
            limit_for({44, 44}));
  EXPECT_TRUE(throws<UsageError>("64 rows", [&] { return PreconditionSchur<double>::with_inverse(A, A); }));
}

TEST(Schur, InItsDiagonalFormIsHermitianAndDefinite) {
  HostMatrix A = from_gallery("stokes:2").A;
  for (const int row : pressures_of(A)) A.entries.push_back({row, row, -1e-3});
  const PreconditionSchur<double> schur(device_matrix(A));
  EXPECT_TRUE(is_hermitian_definite(matrix_of(A.m, [&](const Numbers& r) { return vmult(schur, r); }), 1e-12));
}

TEST(Schur, RefreshedFollowsANewTimeStep) {
  const Model steady = from_gallery("stokes:3");
  const Model unsteady = from_gallery("unsteady_stokes:3");
  auto matrix = device_matrix(steady.A);
  Solver<double> solver(matrix, Options().set("upkeep", "refresh"));
  matrix.update_values(values_of(unsteady.A));
  Vector<double> x(steady.A.m);
  const Report report = solver.solve(x, device_vector(unsteady.b));
  EXPECT_TRUE(has_solved(report, unsteady.A, numbers(x), unsteady.b));
  EXPECT_EQ(report.upkeep, Upkeep::refresh);
  EXPECT_NEAR(report.iterations, iterations_of(unsteady.A, unsteady.b), 3);
}

}  // namespace
}  // namespace kola::test
