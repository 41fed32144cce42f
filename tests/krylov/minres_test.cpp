#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

template <class Scalar>
class Minres : public testing::Test {};
TYPED_TEST_SUITE(Minres, Scalars);

TYPED_TEST(Minres, SolvesHermitianIndefiniteSystems) {
  const HostMatrix positive = definite(laplacian(7), field_of<TypeParam>);
  HostMatrix A = disconnected(positive, scaled(positive, -1));
  for (int row = 0; row < positive.m; ++row)
    A.entries.insert(A.entries.end(), {{row, row + positive.m, 3}, {row + positive.m, row, 3}});
  const Numbers b = integers(A.m, field_of<TypeParam>);
  const auto matrix = device_matrix<TypeParam>(A);
  const PreconditionIC<TypeParam> of_magnitudes(device_matrix<TypeParam>(disconnected(positive, positive)));
  Vector<TypeParam> x(A.m);
  const Report plain = SolverMinRes<TypeParam>().solve(matrix, x, device_vector<TypeParam>(b));
  const double rtol = std::is_same_v<TypeParam, float> ? 1e-5 : 1e-8;
  EXPECT_TRUE(has_solved(plain, A, numbers(x), b, rtol, epsilon_of<TypeParam>));
  x = 0;
  const Report report = SolverMinRes<TypeParam>().solve(matrix, x, device_vector<TypeParam>(b), of_magnitudes);
  EXPECT_TRUE(has_solved(report, A, numbers(x), b, rtol, epsilon_of<TypeParam>));
  EXPECT_LT(report.iterations, plain.iterations / 2);
}

TEST(MinresSteps, AreThoseOfFullGMRES) {
  HostMatrix A = laplacian(9);
  for (int row = 0; row < A.m; ++row) A.entries.push_back({row, row, -2.1});
  Options options = Options().set("solver", "minres").set("max_iterations", "15");
  options.control.history = true;
  const Solution minres = solve_by_hand(options, A, integers(A.m));
  const Solution gmres = solve_by_hand(options.set("solver", "gmres"), A, integers(A.m));
  EXPECT_TRUE(is_near(minres.x, gmres.x, 1e-10));
  EXPECT_TRUE(is_near(numbers(minres.report.history), numbers(gmres.report.history), 1e-10));
}

TEST(MinresSteps, EndSoonOnAnInconsistentSystem) {
  const HostMatrix A = insulated_laplacian(30);
  for (const char* preconditioner : {"none", "jacobi", "ic", "amg"}) {
    for (const double excess : {1.0, 1e-6}) {
      const Numbers b = plus(multiply(A, integers(A.m)), excess, Numbers(A.m, 1));
      const auto [report, x] =
          solve_by_hand(Options().set("solver", "minres").set("preconditioner", preconditioner), A, b);
      EXPECT_FALSE(report.converged());
      EXPECT_LT(report.iterations, 1000) << preconditioner;
      EXPECT_LE(report.relative_residual, 1) << preconditioner;
      // Only without a preconditioner is it this norm that MINRES minimises.
      EXPECT_TRUE(report.preconditioner != "none" || report.residual < 1.01 * excess * std::sqrt(A.m)) << report;
    }
  }
}

TEST(MinresSteps, EndAtAnIndefinitePreconditioner) {
  const HostMatrix A = disconnected(laplacian(4), scaled(laplacian(3), -1));
  const auto [report, x] =
      solve_by_hand(Options().set("solver", "minres").set("preconditioner", "jacobi"), A, integers(A.m));
  EXPECT_EQ(report.status, Status::indefinite);
  EXPECT_TRUE(is_truthful(report, A, x, integers(A.m)));
}

}  // namespace
}  // namespace kola::test
