#include "support/on_device.hpp"

namespace kola::test {
namespace {

template <class Scalar>
class Matrices : public testing::Test {
 protected:
  const HostMatrix A = with_integers(scattered(45, 70, 12), field_of<Scalar>);
  const Numbers x = integers(70, field_of<Scalar>, 2);
  const Numbers y = integers(45, field_of<Scalar>, 3);
  SparseMatrix<Scalar> matrix = device_matrix<Scalar>(A);
};
TYPED_TEST_SUITE(Matrices, Scalars);

TYPED_TEST(Matrices, HaveTheNormsOfTheirDefinitions) {
  const double tolerance = 100 * epsilon_of<TypeParam>;
  EXPECT_NEAR(this->matrix.l1_norm() / largest_row_sum(transposed(this->A)), 1, tolerance);
  EXPECT_NEAR(this->matrix.linfty_norm() / largest_row_sum(this->A), 1, tolerance);
  EXPECT_NEAR(this->matrix.frobenius_norm() / norm(compress(this->A).values), 1, tolerance);
}

TYPED_TEST(Matrices, ConjugateTheLeftVectorOfAScalarProduct) {
  const auto v = device_vector<TypeParam>(this->y);
  EXPECT_EQ(number(this->matrix.matrix_scalar_product(v, device_vector<TypeParam>(this->x))),
            dot(multiply(this->A, this->x), this->y));
  const HostMatrix square = with_integers(scattered(45, 45, 5), field_of<TypeParam>);
  EXPECT_EQ(number(device_matrix<TypeParam>(square).matrix_norm_square(v)), dot(multiply(square, this->y), this->y));
}

TYPED_TEST(Matrices, TransposeWithoutConjugating) {
  auto transpose = this->matrix.transpose();
  const Compressed expected = compress(transposed(this->A));
  EXPECT_EQ(transpose.n_nonzero_elements(), expected.offsets.back());
  EXPECT_EQ(host_copy(transpose.column_indices()), expected.columns);
  EXPECT_EQ(vmult(transpose, this->y), multiply(transposed(this->A), this->y));
  transpose.update_values(scalars<TypeParam>(scaled(expected.values, 2)));
  EXPECT_EQ(Tvmult(transpose, this->x), scaled(multiply(this->A, this->x), 2));
}

TYPED_TEST(Matrices, GiveTheDiagonalOfTheirShorterSide) {
  const Numbers expected = multiply(part_of(this->A, std::equal_to<>()), Numbers(70, 1));
  EXPECT_EQ(numbers(this->matrix.diagonal()), expected);
  EXPECT_EQ(numbers(this->matrix.transpose().diagonal()), expected);
}

TYPED_TEST(Matrices, FollowEachChangeOfValuesInBothProducts) {
  for (const Backend backend : backends()) {
    const auto is_scaled_by = [&](Number factor) {
      return vmult(this->matrix, this->x) == scaled(multiply(this->A, this->x), factor) &&
             Tvmult(this->matrix, this->y) == scaled(multiply(transposed(this->A), this->y), factor);
    };
    this->matrix.set_backend(backend);
    EXPECT_TRUE(is_scaled_by(1));
    const auto factor = scalar<TypeParam>({2, -2});
    this->matrix *= factor;
    EXPECT_TRUE(is_scaled_by(number(factor)));
    this->matrix /= factor * factor;
    EXPECT_TRUE(is_scaled_by(1.0 / number(factor)));
    Vector<TypeParam>::wrap(this->matrix.values()) *= 5;
    this->matrix.values_changed();
    EXPECT_TRUE(is_scaled_by(5.0 / number(factor)));
    this->matrix.update_values(values_of<TypeParam>(this->A));
    EXPECT_TRUE(is_scaled_by(1));
  }
}

TYPED_TEST(Matrices, AreSymmetricUpToAssemblyRounding) {
  // The bound is 100ε √(4 × 10⁴).
  const auto differing_by = [](double difference) {
    const double entry = 1 + difference * epsilon_of<TypeParam>;
    return device_matrix<TypeParam>({2, 2, {{0, 0, 4}, {0, 1, 1}, {1, 0, entry}, {1, 1, 1e4}}});
  };
  EXPECT_TRUE(differing_by(19000).is_symmetric());
  EXPECT_FALSE(differing_by(21000).is_symmetric());
  EXPECT_FALSE(this->matrix.is_symmetric());

  auto hermitian = device_matrix<TypeParam>(definite(laplacian(5), field_of<TypeParam>));
  EXPECT_TRUE(hermitian.is_symmetric());
  hermitian *= scalar<TypeParam>({1, 1});
  EXPECT_EQ(hermitian.is_symmetric(), !is_complex<TypeParam>);
}

TEST(MatrixFacts, JudgeSymmetryByValuesNotByPattern) {
  EXPECT_TRUE(device_matrix({2, 2, {{0, 0, 1}, {0, 1, 0}, {1, 1, 1}}}).is_symmetric());
  EXPECT_FALSE(device_matrix({2, 2, {{0, 0, 1}, {0, 1, 1}, {1, 1, 1}}}).is_symmetric());
  EXPECT_FALSE(device_matrix({2, 2, {{0, 0, 1}, {1, 0, 1}, {1, 1, 1}}}).is_symmetric());
  EXPECT_FALSE(device_matrix({3, 3, {{0, 1, 1}, {2, 0, 0}, {2, 2, 1}}}).is_symmetric());  // one on each side
  EXPECT_TRUE(device_matrix({2, 2, {{0, 1, 1}, {1, 0, 1 + 1e-15}}}).is_symmetric());
  EXPECT_FALSE(device_matrix({2, 2, {{0, 1, 1}, {1, 0, -1}}}).is_symmetric());
}

TEST(MatrixFacts, CountStoredAndMissingZerosOnTheDiagonal) {
  auto matrix = device_matrix({4, 4, {{0, 0, 0}, {1, 1, 5}, {2, 3, 1}, {3, 3, 1}}});
  EXPECT_EQ(matrix.n_zero_diagonals(), 2);
  matrix.update_values({1, 5, 1, 1});
  EXPECT_EQ(matrix.n_zero_diagonals(), 1);
}

TEST(MatrixFacts, FindTheLargestFullAlignedBlock) {
  const HostMatrix nodes = tridiagonal(6, 1, 1, 1);
  for (int size = 1; size <= 8; ++size) EXPECT_EQ(device_matrix(in_blocks(nodes, size)).block_size(), size);
  EXPECT_EQ(device_matrix(in_blocks(nodes, 9)).block_size(), 3);

  const HostMatrix single = diagonal_matrix({1});
  EXPECT_EQ(device_matrix(disconnected(disconnected(single, in_blocks(nodes, 2)), single)).block_size(), 1);
  const auto all_but_one = [](int row, int column) { return row != 17 || column != 13; };
  EXPECT_EQ(device_matrix(part_of(in_blocks(nodes, 3), all_but_one)).block_size(), 1);
}

TEST(MatrixFacts, IncludeAFrobeniusNormThatNeitherOverflowsNorVanishes) {
  for (const double unit : {1e300, 1e-300})
    EXPECT_DOUBLE_EQ(device_matrix(diagonal_matrix({3 * unit, 4 * unit})).frobenius_norm(), 5 * unit);
}

TEST(MatrixFacts, AreZeroForAnEmptyMatrix) {
  const SparseMatrix<double> empty;
  for (const GlobalIndex count : {empty.m(), empty.n(), empty.n_nonzero_elements(), empty.n_zero_diagonals(),
                                  empty.diagonal().size(), empty.transpose().m()})
    EXPECT_EQ(count, 0);
  for (const double size : {empty.l1_norm(), empty.linfty_norm(), empty.frobenius_norm()}) EXPECT_EQ(size, 0);
  EXPECT_TRUE(empty.is_symmetric());
}

TEST(MatrixLifetime, ReinitTakesAnyShapeAndOperatorsFollow) {
  SparseMatrix<double> matrix;
  const LinearOperator<double> shared = matrix;
  for (const HostMatrix& A : {laplacian(9), with_integers(scattered(3, 8, 2)), in_blocks(convection(7), 3)}) {
    reinit_matrix(matrix, A);
    EXPECT_EQ(vmult(shared, integers(A.n)), multiply(A, integers(A.n)));
    EXPECT_EQ(Tvmult(shared, integers(A.m)), multiply(transposed(A), integers(A.m)));
  }
}

TEST(MatrixLifetime, AssignmentCopiesDeeplyAndOperatorsKeepTheOldMatrix) {
  auto matrix = device_matrix(diagonal_matrix({2, 3}));
  const LinearOperator<double> shared = matrix;
  auto other = device_matrix(diagonal_matrix({5}));
  matrix = other;
  other *= 2;
  EXPECT_EQ(vmult(matrix, {1}), Numbers{Number(5)});
  EXPECT_EQ(vmult(shared, {1, -1}), Numbers({2, -3}));
}

}  // namespace
}  // namespace kola::test
