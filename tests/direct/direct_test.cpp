#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

HostMatrix with_rows_reversed(HostMatrix A) {
  for (Entry& entry : A.entries) entry.row = A.m - 1 - entry.row;
  return A;
}

template <class Scalar>
class DirectSolves : public testing::Test {};
TYPED_TEST_SUITE(DirectSolves, Scalars);

TYPED_TEST(DirectSolves, PivotPastZerosAndRefine) {
  const HostMatrix A = with_rows_reversed(dominant(laplacian(10), field_of<TypeParam>));
  const Numbers b = integers(A.m, field_of<TypeParam>);
  Options options = Options().set("solver", "direct");
  options.control.rtol = 10 * epsilon_of<TypeParam>;
  Vector<TypeParam> x(A.m);
  const Report report = solve(device_matrix<TypeParam>(A), x, device_vector<TypeParam>(b), options);
  EXPECT_TRUE(has_solved(report, A, numbers(x), b, *options.control.rtol, epsilon_of<TypeParam>));
  EXPECT_LE(report.iterations, 2);
  EXPECT_EQ(report.solver, "direct");
}

TEST(DirectSolve, TellsConsistentSingularSystemsFromOthers) {
  const Options direct = Options().set("solver", "direct");
  for (const HostMatrix& A : {insulated_laplacian(6), diagonal_matrix({1, 0, 2})}) {
    EXPECT_TRUE(truthful_solve(A, multiply(A, integers(A.m)), direct).report.converged());
    EXPECT_FALSE(truthful_solve(A, Numbers(A.m, 1), direct).report.converged());
  }
  EXPECT_TRUE(truthful_solve({0, 0, {}}, {}, direct).report.converged());
}

TEST(DirectSolve, RefusesLargeMatricesAndPreconditioners) {
  Options options = Options().set("solver", "direct").set("direct.max_rows", "8");
  EXPECT_TRUE(throws<SetupError>("8 rows at most", [&] { return truthful_solve(laplacian(3), integers(9), options); }));
  options.set("preconditioner", "ic");
  EXPECT_THROW(truthful_solve(laplacian(2), integers(4), options), OptionError);
}

TYPED_TEST(DirectSolves, TakeHermitianAndIndefiniteMatrices) {
  for (const HostMatrix& A : {definite(laplacian(10), field_of<TypeParam>), waves(10)}) {
    const Numbers b = integers(A.m, field_of<TypeParam>);
    Vector<TypeParam> x(A.m);
    const Report report =
        solve(device_matrix<TypeParam>(A), x, device_vector<TypeParam>(b), Options().set("solver", "direct"));
    EXPECT_TRUE(has_solved(report, A, numbers(x), b, 1e-5, epsilon_of<TypeParam>));
    EXPECT_EQ(report.iterations, 1);
  }
}

TEST(DirectSolve, HasNoLimitOnTheRowsByDefault) {
  const HostMatrix A = tridiagonal(200'000, -1, 3, -1);
  EXPECT_TRUE(truthful_solve(A, integers(A.m), Options().set("solver", "direct")).report.converged());
}

TEST(DirectSolve, FollowsValuesThatLoseTheirSymmetry) {
  auto matrix = device_matrix(laplacian(10));
  PreconditionLU<double> factors(matrix);
  for (const HostMatrix& A : {convection(10), waves(10)}) {
    matrix.update_values(values_of(A));
    factors.refresh();
    EXPECT_TRUE(is_near(multiply(A, vmult(factors, integers(A.m))), integers(A.m), 1e-12));
  }
}

TEST(DirectSolve, PreconditionsWithOldFactorsIfTheyAreKept) {
  HostMatrix A = laplacian(20);
  auto matrix = device_matrix(A);
  Solver<double> solver(matrix, Options().set("solver", "direct").set("upkeep", "keep"));
  for (Entry& entry : A.entries) entry.value += entry.row == entry.column ? 0.05 : 0;
  matrix.update_values(values_of(A));
  Vector<double> x(A.m);
  const Report report = solver.solve(x, device_vector(integers(A.m)));
  EXPECT_TRUE(has_solved(report, A, numbers(x), integers(A.m)));
  EXPECT_EQ(report.upkeep, Upkeep::keep);
  EXPECT_GT(report.iterations, 2);
}

}  // namespace
}  // namespace kola::test
