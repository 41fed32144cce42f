#include "support/on_device.hpp"

namespace kola::test {
namespace {

HostMatrix block_diagonal(const HostMatrix& A, int size) {
  return part_of(A, [size](int row, int column) { return row / size == column / size; });
}

template <class Scalar>
class Smoothers : public testing::Test {
 protected:
  static constexpr double tolerance = 50 * epsilon_of<Scalar>;

  static void expect_inverse_of(const HostMatrix& M, const LinearOperator<Scalar>& inverse) {
    const Numbers z = integers(M.m, field_of<Scalar>);
    EXPECT_TRUE(is_near(vmult(inverse, multiply(M, z)), z, tolerance));
    EXPECT_TRUE(is_near(Tvmult(inverse, multiply(transposed(M), z)), z, tolerance));
  }
};
TYPED_TEST_SUITE(Smoothers, Scalars);

TYPED_TEST(Smoothers, JacobiInvertsTheDiagonal) {
  const HostMatrix A = with_integers(convection(7), field_of<TypeParam>);
  const auto matrix = device_matrix<TypeParam>(A);
  this->expect_inverse_of(block_diagonal(A, 1), PreconditionJacobi<TypeParam>(matrix));
  this->expect_inverse_of(block_diagonal(A, 1), PreconditionJacobi<TypeParam>(matrix.diagonal()));
}

TYPED_TEST(Smoothers, BlockJacobiInvertsBlocksOfEachSize) {
  for (int size = 1; size <= 8; ++size) {
    SCOPED_TRACE(size);
    const HostMatrix full = dominant(in_blocks(tridiagonal(35, 1, 1, 1), size), field_of<TypeParam>);
    const HostMatrix banded = dominant(tridiagonal(35 * size, 1, 1, 1), field_of<TypeParam>);
    const PreconditionJacobi<TypeParam> of_nodes(device_matrix<TypeParam>(full), {std::nullopt});
    const PreconditionJacobi<TypeParam> of_given_size(device_matrix<TypeParam>(banded), {size});
    this->expect_inverse_of(block_diagonal(full, size), of_nodes);
    this->expect_inverse_of(block_diagonal(banded, size), of_given_size);
  }
}

TYPED_TEST(Smoothers, BlockJacobiPivotsPastAZeroDiagonal) {
  const HostMatrix A{3, 3, {{0, 1, 2}, {0, 2, 1}, {1, 2, 3}, {2, 0, 4}, {2, 1, 1}}};
  this->expect_inverse_of(A, PreconditionJacobi<TypeParam>(device_matrix<TypeParam>(A), {3}));
}

TYPED_TEST(Smoothers, ChebyshevScalesEachEigenvectorByItsPolynomial) {
  // sin(jθ) is an eigenvector of D⁻¹A for λ = 1 − cos θ. The error 1 − λ p(λ) is a scaled Chebyshev polynomial.
  const int size = 40;
  const double largest = 2;
  const double smallest = largest / 10;
  const auto matrix = device_matrix<TypeParam>(tridiagonal(size, -1, 2, -1));
  for (const int degree : {1, 2, 3, 6}) {
    const PreconditionChebyshev<TypeParam> chebyshev(matrix, {degree, 10, largest});
    const auto polynomial = [&](double lambda) {
      return std::cos(1.0 * degree * std::acos(Number((largest + smallest - 2 * lambda) / (largest - smallest))));
    };
    for (const int wave : {5, 20, 40}) {
      const double theta = std::acos(-1.0) * wave / (size + 1);
      const double lambda = 1 - std::cos(theta);
      Numbers v(size);
      for (int j = 0; j < size; ++j) v[j] = std::sin((j + 1) * theta);
      const Numbers expected = scaled(v, (1.0 - polynomial(lambda) / polynomial(0)) / (2 * lambda));
      EXPECT_TRUE(is_near(vmult(chebyshev, v), expected, 20 * this->tolerance)) << degree << ", " << wave;
    }
  }
}

TYPED_TEST(Smoothers, ChebyshevTransposesAsAWhole) {
  const HostMatrix A = dominant(in_blocks(convection(5), 2), field_of<TypeParam>);
  const auto chebyshev_of = [](const HostMatrix& B) {
    const auto matrix = device_matrix<TypeParam>(B);
    return PreconditionChebyshev<TypeParam>(matrix, PreconditionJacobi<TypeParam>(matrix, {2}), {4, 10, 2});
  };
  const Numbers r = integers(A.m, field_of<TypeParam>);
  EXPECT_TRUE(is_near(Tvmult(chebyshev_of(A), r), vmult(chebyshev_of(transposed(A)), r), this->tolerance));
}

TEST(Jacobi, NamesTheRowThatItCannotInvert) {
  for (const HostMatrix& A : {diagonal_matrix({1, 2, 3, 0}), disconnected(diagonal_matrix({1, 2, 3}), {1, 1, {}})}) {
    EXPECT_TRUE(throws<SetupError>("row 3", [&] { return PreconditionJacobi<double>(device_matrix(A)); }));
    EXPECT_TRUE(throws<SetupError>("rows 2 to 3", [&] { return PreconditionJacobi<double>(device_matrix(A), {2}); }));
  }
  EXPECT_TRUE(throws<SetupError>("row 1", [] { return PreconditionJacobi<double>(device_vector({1, 0})); }));
}

TEST(Jacobi, RefusesBlocksThatDoNotFit) {
  const auto matrix = device_matrix(laplacian(3));
  for (const int size : {-1, 0, 2, 9})
    EXPECT_TRUE(throws<OptionError>("jacobi.block_size", [&] { return PreconditionJacobi<double>(matrix, {size}); }));
  EXPECT_TRUE(throws<UsageError>("square", [] { return PreconditionJacobi<double>(device_matrix({2, 3, {}})); }));
}

TEST(Jacobi, KeepsItsNumbersUntilRefreshed) {
  auto matrix = device_matrix(diagonal_matrix({2, 4}));
  for (const int size : {1, 2}) {
    matrix.update_values({2, 4});
    PreconditionJacobi<double> jacobi(matrix, {size});
    matrix *= 2;
    EXPECT_EQ(Tvmult(jacobi, {8, 8}), Numbers({4, 2}));
    jacobi.refresh();
    EXPECT_EQ(vmult(jacobi, {8, 8}), Numbers({2, 1}));
    EXPECT_EQ(Tvmult(jacobi, {8, 8}), Numbers({2, 1}));
  }
}

TEST(Chebyshev, BoundsTheLargestEigenvalueClosely) {
  for (const int side : {2, 10, 60})
    for (const double factor : {1.0, -1e100}) {
      const double largest = 1 + std::cos(std::acos(-1.0) / (side + 1));
      const PreconditionChebyshev<double> chebyshev(device_matrix(scaled(laplacian(side), factor)));
      EXPECT_GE(chebyshev.max_eigenvalue(), largest);
      EXPECT_LE(chebyshev.max_eigenvalue(), 1.2 * largest);
    }
}

TEST(Chebyshev, StaysDefiniteWhenTheBoundIsTooLow) {
  const HostMatrix A = laplacian(15);
  const Numbers b = integers(A.m);
  const Options options =
      Options().set("solver", "cg").set("preconditioner", "chebyshev").set("chebyshev.max_eigenvalue", "1");
  const auto [report, x] = solve_by_hand(options, A, b);
  EXPECT_TRUE(has_solved(report, A, x, b));
}

TEST(Chebyshev, RefreshesItsInnerPreconditionerAndItsBound) {
  const HostMatrix B = definite(laplacian(6));
  auto matrix = device_matrix(laplacian(6));
  PreconditionChebyshev<double> chebyshev(matrix);
  matrix.update_values(values_of(B));
  chebyshev.refresh();
  EXPECT_EQ(vmult(chebyshev, integers(36)), vmult(PreconditionChebyshev<double>(device_matrix(B)), integers(36)));
}

TEST(Chebyshev, TakesAMatrixFreeOperatorAndItsDiagonal) {
  const auto matrix = device_matrix(definite(laplacian(6)));
  const LinearOperator<double> map(36, [&](Vector<double>& dst, const Vector<double>& src) { matrix.vmult(dst, src); });
  const PreconditionChebyshev<double> chebyshev(map, PreconditionJacobi<double>(matrix.diagonal()));
  const Numbers r = integers(36);
  EXPECT_TRUE(is_near(vmult(chebyshev, r), vmult(PreconditionChebyshev<double>(matrix), r), 1e-14));
}

TEST(Chebyshev, RefusesOptionsOutOfRange) {
  const auto matrix = device_matrix(laplacian(3));
  EXPECT_TRUE(throws<OptionError>("chebyshev.degree", [&] { return PreconditionChebyshev<double>(matrix, {0}); }));
  EXPECT_TRUE(throws<OptionError>("smoothing_range", [&] { return PreconditionChebyshev<double>(matrix, {3, 0.5}); }));
  EXPECT_TRUE(throws<OptionError>("above 0", [&] { return PreconditionChebyshev<double>(matrix, {3, 30, 0.0}); }));
}

/// Every preconditioner here is exact for a 1×1 matrix, up to a factor that does not depend on the matrix.
template <class Method>
void expect_life_cycle() {
  Method method;
  EXPECT_TRUE(throws<UsageError>("initialize", [&] { method.refresh(); }));
  method.initialize(device_matrix(diagonal_matrix({1})));
  method.refresh();  // the caller's matrix is gone by now
  const Numbers for_one = vmult(method, {1});

  auto matrix = device_matrix(laplacian(3));
  method.initialize(matrix);
  reinit_matrix(matrix, diagonal_matrix({4}));
  EXPECT_TRUE(throws<UsageError>("pattern", [&] { method.refresh(); }));
  method.initialize(matrix);
  EXPECT_TRUE(is_near(vmult(method, {4}), for_one, 1e-15));
}

TEST(Preconditioners, OutliveTheirMatrixAndNeedInitializeForANewPattern) {
  expect_life_cycle<PreconditionJacobi<double>>();
  expect_life_cycle<PreconditionChebyshev<double>>();
  expect_life_cycle<PreconditionIC<double>>();
  expect_life_cycle<PreconditionILU<double>>();
}

}  // namespace
}  // namespace kola::test
