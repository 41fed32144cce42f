#include <cmath>

#include "support/on_device.hpp"

namespace kola::test {
namespace {

template <class Scalar>
Numbers guess_of(SolutionHistory<Scalar>& history, const HostMatrix& A, const Numbers& b) {
  auto x = device_vector<Scalar>(Numbers(A.n, 7));
  history.guess(device_matrix<Scalar>(A), x, device_vector<Scalar>(b));
  return numbers(x);
}

template <class Scalar>
class ProjectedGuess : public testing::Test {};
TYPED_TEST_SUITE(ProjectedGuess, Scalars);

TYPED_TEST(ProjectedGuess, IsExactWithinTheSpanOfTheLastSolutions) {
  const Field field = field_of<TypeParam>;
  const HostMatrix A = dominant(laplacian(7), field);
  SolutionHistory<TypeParam> history(3);
  for (unsigned seed = 1; seed <= 8; ++seed) history.remember(device_vector<TypeParam>(integers(A.n, field, seed)));
  EXPECT_EQ(history.size(), 3);
  const Numbers recent =
      plus(integers(A.n, field, 6), is_complex<TypeParam> ? Number(1, 2) : 2, integers(A.n, field, 8));
  EXPECT_TRUE(is_near(guess_of(history, A, multiply(A, recent)), recent, 1000 * epsilon_of<TypeParam>));
  const Numbers forgotten = integers(A.n, field, 5);
  EXPECT_FALSE(is_near(guess_of(history, A, multiply(A, forgotten)), forgotten, 0.5));
}

TEST(SolutionHistories, LeaveAResidualThatIsOrthogonalToEveryImage) {
  const HostMatrix A = convection(6);
  const Numbers b = integers(A.m, Field::real, 9);
  SolutionHistory<double> history;
  for (unsigned seed = 1; seed <= 4; ++seed) history.remember(device_vector(integers(A.n, Field::real, seed)));
  const Numbers residual = plus(b, -1, multiply(A, guess_of(history, A, b)));
  for (unsigned seed = 1; seed <= 4; ++seed) {
    const Numbers image = multiply(A, integers(A.n, Field::real, seed));
    EXPECT_LT(std::abs(dot(residual, image)), 1e-12 * norm(residual) * norm(image));
  }
}

TEST(SolutionHistories, BearRepeatedAndZeroSolutions) {
  const HostMatrix A = laplacian(5);
  const Numbers x = integers(A.n);
  SolutionHistory<double> history;
  for (const double factor : {0.0, 1.0, 1.0, -3.0, 0.0}) history.remember(device_vector(scaled(x, factor)));
  EXPECT_TRUE(is_near(guess_of(history, A, multiply(A, x)), x, 1e-12));
}

TEST(SolutionHistories, LeaveTheCallersGuessWhileEmpty) {
  const HostMatrix A = laplacian(3);
  SolutionHistory<double> history;
  EXPECT_EQ(guess_of(history, A, integers(9)), Numbers(9, 7));
  history.remember(device_vector(integers(9)));
  EXPECT_TRUE(throws<UsageError>("clear", [&] { history.remember(Vector<double>(4)); }));
  history.clear();
  EXPECT_EQ(guess_of(history, laplacian(2), integers(4)), Numbers(4, 7));
  EXPECT_TRUE(throws<UsageError>("32", [] { return SolutionHistory<double>(0); }));
}

TEST(SolutionHistories, ShareASolverSaveIterationsAndStopAllocating) {
  const HostMatrix A = laplacian(20);
  Solver<double> solver(device_matrix(A), Options().set("preconditioner", "jacobi"));
  std::vector<SolutionHistory<double>> components(2);
  std::vector<int> iterations;
  std::vector<std::size_t> bytes;
  for (int step = 0; step < 12; ++step) {
    for (std::size_t c = 0; c < components.size(); ++c) {
      Numbers b(A.m);
      for (int i = 0; i < A.m; ++i) b[i] = std::exp(0.01 * step * std::sin(i + 3.0 * c * i));
      Vector<double> x(A.n);
      const Report report = solver.solve(x, device_vector(b), components[c]);
      EXPECT_TRUE(has_solved(report, A, numbers(x), b));
      iterations.push_back(report.iterations);
    }
    bytes.push_back(solver.context().allocated_bytes());
  }
  EXPECT_LT(iterations[22], iterations[0] / 3);
  EXPECT_LT(iterations[23], iterations[1] / 3);
  EXPECT_EQ(bytes[11], bytes[7]);
}

}  // namespace
}  // namespace kola::test
