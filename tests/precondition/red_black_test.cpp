// On a bipartite graph, methods with multicolour IC or ILU iterate on one colour alone.
#include "support/on_device.hpp"

namespace kola::test {
namespace {

template <class Scalar>
class RedBlack : public testing::Test {};
TYPED_TEST_SUITE(RedBlack, Scalars);

TYPED_TEST(RedBlack, TakesTheIterationsOfTheWholeSystem) {
  const double rtol = std::is_same_v<TypeParam, float> ? 1e-5 : 1e-8;
  // Stars of long rows, and a colour whose size is no multiple of a slice.
  const HostMatrix stars = pattern(301, 301, [](int row) { return std::vector<int>(row > 1, row % 2); });
  for (const HostMatrix& graph : {laplacian(19), disconnected(stars, laplacian(5))}) {
    for (const bool is_ic : {true, false}) {
      const HostMatrix A = is_ic ? definite(graph, field_of<TypeParam>) : dominant(graph, field_of<TypeParam>);
      Options options = Options().set("solver", is_ic ? "cg" : "gmres").set("preconditioner", is_ic ? "ic" : "ilu");
      options.ic.ordering = options.ilu.ordering = Ordering::multicolour;
      const Numbers b = integers(A.m, field_of<TypeParam>);
      const auto [report, x] = solve_by_hand<TypeParam>(options, A, b);
      EXPECT_TRUE(has_solved(report, A, x, b, rtol, epsilon_of<TypeParam>));

      // A copy is another matrix, for which the preconditioner knows no reduction.
      const auto matrix = device_matrix<TypeParam>(A);
      Vector<TypeParam> y(A.m);
      const Report whole = make_method<TypeParam>(options).solve(
          SparseMatrix<TypeParam>(matrix), y, device_vector<TypeParam>(b), make_preconditioner(options, matrix));
      EXPECT_NEAR(report.iterations, whole.iterations, 2);
    }
  }
}

TEST(RedBlackFactors, ThatAreKeptSolveWithTheCurrentValues) {
  auto matrix = device_matrix(laplacian(9));
  const PreconditionILU<double> ilu(matrix, {Ordering::multicolour});
  HostMatrix with_zero = laplacian(9);
  with_zero.entries.insert(with_zero.entries.end(), {{0, 0, -4}, {1, 1, -4}});
  for (const HostMatrix& A : {convection(9), with_zero}) {
    matrix.update_values(values_of(A));
    Vector<double> x(A.m);
    const Report report = SolverGMRES<double>().solve(matrix, x, device_vector(integers(A.m)), ilu);
    EXPECT_TRUE(has_solved(report, A, numbers(x), integers(A.m)));
  }
}

TEST(RedBlackFactors, SolveWhatLiesInEitherColourAlone) {
  const HostMatrix A = tridiagonal(9, -1, 2, -1);
  for (const int unknown : {3, 4}) {
    Numbers x(9);
    x[unknown] = 1;
    const Options options = Options().set("solver", "cg").set("preconditioner", "ic").set("ic.ordering", "multicolour");
    const Solution solution = solve_by_hand(options, A, multiply(A, x));
    EXPECT_TRUE(has_solved(solution.report, A, solution.x, multiply(A, x)));
    EXPECT_GE(solution.report.iterations, 1);
  }
}

}  // namespace
}  // namespace kola::test
