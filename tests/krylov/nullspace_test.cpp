#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

Numbers without(const Numbers& x, const Numbers& direction) {
  return plus(x, -dot(x, direction) / dot(direction, direction), direction);
}

template <class Scalar>
class DeclaredNullspace : public testing::Test {};
TYPED_TEST_SUITE(DeclaredNullspace, Scalars);

TYPED_TEST(DeclaredNullspace, IsProjectedOutOfBAndX) {
  const HostMatrix A = periodic_laplacian(16);
  const Numbers ones(A.m, 1);
  const Numbers expected = without(integers(A.n, field_of<TypeParam>), ones);
  const double rtol = std::is_same_v<TypeParam, float> ? 1e-5 : 1e-8;
  auto matrix = device_matrix<TypeParam>(A);
  matrix.set_nullspace({device_vector<TypeParam>(ones)});
  for (const char* method : {"cg", "gmres", "bicgstab"}) {
    for (const char* preconditioner : {"none", "jacobi", "ic", "amg"}) {
      SCOPED_TRACE(std::string(method) + " " + preconditioner);
      auto x = device_vector<TypeParam>(scaled(ones, 5));
      const auto b = device_vector<TypeParam>(plus(multiply(A, expected), 3, ones));
      const Report report = solve(matrix, x, b, Options().set("solver", method).set("preconditioner", preconditioner));
      EXPECT_TRUE(report.converged()) << report;
      EXPECT_TRUE(is_near(numbers(x), expected, 100 * rtol));
    }
  }
}

TEST(Nullspaces, MayHaveSeveralVectorsThatDependOnOneAnother) {
  const HostMatrix A = disconnected(insulated_laplacian(4), insulated_laplacian(5));
  Numbers first(A.m);
  std::fill_n(first.begin(), 16, 1);
  const Numbers second = plus(Numbers(A.m, 1), -1, first);
  auto matrix = device_matrix(A);
  matrix.set_nullspace({device_vector(Numbers(A.m, 1)), device_vector(first), device_vector(second)});
  Vector<double> x(A.n);
  const Numbers b = integers(A.m);
  const Report report = solve(matrix, x, device_vector(b));
  EXPECT_TRUE(has_solved(report, A, numbers(x), without(without(b, first), second)));
  EXPECT_TRUE(is_near(without(without(numbers(x), first), second), numbers(x), 1e-13));
}

TEST(Nullspaces, TakeLeftVectorsForAnUnsymmetricMatrix) {
  HostMatrix A = insulated_laplacian(6);
  Numbers left(A.m);
  for (int row = 0; row < A.m; ++row) left[row] = 1.0 / (1 + row % 3);
  for (Entry& entry : A.entries) entry.value /= left[entry.row];
  auto matrix = device_matrix(A);
  matrix.set_nullspace({device_vector(Numbers(A.n, 1))}, {device_vector(left)});
  Vector<double> x(A.n);
  const Numbers b = integers(A.m);
  const Report report = solve(matrix, x, device_vector(b));
  EXPECT_TRUE(has_solved(report, A, numbers(x), without(b, left)));
  EXPECT_NEAR(x.mean_value(), 0, 1e-14);
}

TEST(Nullspaces, ServeAMatrixFreeOperatorUntilCleared) {
  const HostMatrix A = insulated_laplacian(5);
  const auto matrix = device_matrix(A);
  LinearOperator<double> free(A.m, [&](Vector<double>& y, const Vector<double>& x) { matrix.vmult(y, x); });
  const auto b = device_vector(plus(multiply(A, integers(A.n)), 1, Numbers(A.m, 1)));
  const auto converges = [&] {
    Vector<double> x(A.n);
    return SolverCG<double>().solve(free, x, b).converged();
  };
  free.set_nullspace({device_vector(Numbers(A.m, 1))});
  EXPECT_TRUE(converges());
  free.set_nullspace({});
  EXPECT_FALSE(converges());
}

TEST(Nullspaces, GiveZeroForABThatLiesWithinThem) {
  auto matrix = device_matrix(insulated_laplacian(5));
  const auto ones = device_vector(Numbers(25, 1));
  matrix.set_nullspace({ones});
  Vector<double> x(25);
  EXPECT_TRUE(solve(matrix, x, ones).converged());
  EXPECT_LT(x.l2_norm(), 1e-13);
}

TEST(Nullspaces, RefuseVectorsThatDoNotFit) {
  auto matrix = device_matrix(insulated_laplacian(3));
  EXPECT_THROW(matrix.set_nullspace({Vector<double>(8)}), UsageError);
  EXPECT_THROW(matrix.set_nullspace({device_vector(Numbers(9, not_a_number))}), InputError);
}

}  // namespace
}  // namespace kola::test
