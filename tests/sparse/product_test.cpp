// Products over patterns that reach each path of the layouts. The numbers are integers, so results are exact.
#include <numeric>

#include "support/on_device.hpp"

namespace kola::test {
namespace {

std::vector<int> run_of_columns(int first, int length) {
  std::vector<int> columns(length);
  std::iota(columns.begin(), columns.end(), first);
  return columns;
}

/// Short rows, among which every eleventh takes the next of `lengths`.
HostMatrix with_long_rows(int n, const std::vector<int>& lengths) {
  return pattern(11 * static_cast<int>(lengths.size()), n,
                 [&](int row) { return run_of_columns(3 * row, row % 11 == 5 ? lengths[row / 11] : 1 + row % 3); });
}

template <class Scalar>
class Products : public testing::Test {
 protected:
  static void expect_exact(const HostMatrix& shape) {
    SCOPED_TRACE(testing::Message() << shape.m << " by " << shape.n << " with " << shape.entries.size() << " entries");
    const HostMatrix A = with_integers(shape, field_of<Scalar>);
    const Numbers x = integers(A.n, field_of<Scalar>, 2);
    const Numbers y = integers(A.m, field_of<Scalar>, 3);
    const Numbers product = multiply(A, x);
    const Numbers transposed_product = multiply(transposed(A), y);
    auto matrix = device_matrix<Scalar>(A);
    for (const Backend backend : backends()) {
      matrix.set_backend(backend);
      EXPECT_TRUE(is_near(vmult(matrix, x), product, 0));
      EXPECT_TRUE(is_near(Tvmult(matrix, y), transposed_product, 0));

      auto u = Vector<Scalar>::wrap(device_view(scalars<Scalar>(x), 1));
      auto v = Vector<Scalar>::wrap(device_view(scalars<Scalar>(y), 1));
      matrix.vmult_add(v, u);
      EXPECT_TRUE(is_near(numbers(v), plus(y, 1, product), 0));
      EXPECT_NEAR(matrix.residual(v, u, v), norm(y), 100 * epsilon_of<Scalar> * norm(y));
      EXPECT_TRUE(is_near(numbers(v), y, 0));
      matrix.Tvmult_add(u, v);
      EXPECT_TRUE(is_near(numbers(u), plus(x, 1, transposed_product), 0));
    }
  }
};
TYPED_TEST_SUITE(Products, Scalars);

TYPED_TEST(Products, AreExactAtSizesAroundAWarp) {
  for (const int size : {1, 2, 31, 32, 33, 63, 65, 257, 1025}) this->expect_exact(tridiagonal(size, 1, 1, 1));
}

TYPED_TEST(Products, AreExactForRectangularMatrices) {
  for (const auto& [m, n] : {std::pair(1, 70), std::pair(70, 1), std::pair(37, 300), std::pair(300, 37)})
    this->expect_exact(scattered(m, n, 6));
}

TYPED_TEST(Products, AreZeroWithoutEntries) {
  for (const auto& [m, n] : {std::pair(0, 0), std::pair(0, 5), std::pair(5, 0), std::pair(40, 40)})
    this->expect_exact({m, n, {}});
}

TYPED_TEST(Products, AreExactForNodeBlocksOfEachSize) {
  for (int size = 1; size <= 8; ++size) {
    this->expect_exact(in_blocks(scattered(45, 45, 4), size));
    this->expect_exact(in_blocks(part_of(scattered(35, 13, 3), [](int row, int) { return row % 4 != 0; }), size));
  }
}

TYPED_TEST(Products, AreExactForUnevenRows) {
  const auto columns_of = [](int row) { return run_of_columns(row, row % 7 == 0 ? row * 13 % 90 : row % 4); };
  this->expect_exact(pattern(2501, 2501, columns_of));
  this->expect_exact(in_blocks(pattern(301, 301, columns_of), 3));
}

TYPED_TEST(Products, AreExactForLongRows) {
  for (const int size : {1, 2, 3}) {
    this->expect_exact(in_blocks(with_long_rows(200, {126, 127, 128, 129}), size));
    this->expect_exact(in_blocks(with_long_rows(5003, {2047, 2048, 2049, 5003}), size));
  }
  this->expect_exact(pattern(131, 131, [](int) { return run_of_columns(0, 131); }));
}

TYPED_TEST(Products, AreExactForColumnsFarApart) {
  // Neighbouring rows lie `gap` apart in their first columns and in their second, except in rows 32 to 63.
  for (const int gap : {65535, 65536, 140001}) {
    const auto columns_of = [gap](int row) {
      const int first = row / 32 == 1 ? row : row % 2 * gap;
      return std::vector<int>{first, first + 1 + row % 5};
    };
    this->expect_exact(pattern(101, gap + 6, columns_of));
    if (gap == 65536) this->expect_exact(in_blocks(pattern(101, gap + 6, columns_of), 2));
  }
}

TYPED_TEST(Products, AreExactForAScatteredNumbering) {
  constexpr int size = 66001;
  const auto columns_of = [](int row) {
    if (row == 40000) return run_of_columns(7, 300);
    std::vector<int> columns(row % 4);
    for (int k = 0; k < row % 4; ++k) columns[k] = row * 7919 + k * 20011;
    return columns;
  };
  for (const int n : {size, size + 9000}) this->expect_exact(pattern(size, n, columns_of));
}

TYPED_TEST(Products, SpreadNaNOnlyToTheRowsThatReadIt) {
  // Padding that multiplied x₀ by zero would spoil the short rows.
  const HostMatrix A = pattern(40, 50, [](int row) { return run_of_columns(row, row == 0 ? 9 : row % 3); });
  Numbers x = integers(50);
  Numbers expected = multiply(A, x);
  x[0] = not_a_number;
  Numbers actual = vmult(device_matrix<TypeParam>(A), x);
  EXPECT_TRUE(std::isnan(actual[0].real()));
  actual[0] = expected[0] = 0;
  EXPECT_EQ(actual, expected);
}

TEST(ProductArguments, MustFitAndMustNotOverlap) {
  const auto matrix = device_matrix(tridiagonal(4, -1, 2, -1));
  Vector<double> v(4);
  Vector<double> longer(5);
  EXPECT_THROW(matrix.vmult(v, longer), UsageError);
  EXPECT_THROW(matrix.Tvmult(longer, v), UsageError);
  EXPECT_THROW(matrix.residual(v, Vector<double>(4), longer), UsageError);
  EXPECT_TRUE(throws<UsageError>("source and destination", [&] { matrix.vmult(v, v); }));
  EXPECT_THROW(matrix.Tvmult_add(v, v), UsageError);

  auto head = Vector<double>::wrap(View<double>(longer.view(), Kokkos::make_pair(0, 4)));
  const auto tail = Vector<double>::wrap(View<double>(longer.view(), Kokkos::make_pair(1, 5)));
  EXPECT_THROW(matrix.vmult(head, tail), UsageError);
}

TEST(ProductArguments, MayBelongToOtherContexts) {
  const HostMatrix A = laplacian(150);
  const auto matrix = device_matrix(A, Context::on_new_stream());
  auto x = device_vector(integers(A.n), Context::on_new_stream());
  Vector<double> y(A.m, Context::on_new_stream());
  for (int step = 0; step < 5; ++step) {
    x *= 2;
    matrix.vmult_add(y, x);
  }
  EXPECT_TRUE(is_near(numbers(y), scaled(multiply(A, integers(A.n)), 62), 0));
}

TEST(ProductBackEnds, ThatTheBuildLacksAreRefused) {
  auto matrix = device_matrix(diagonal_matrix({2, 3}));
  const auto choose = [&] { matrix.set_backend(Backend::cusparse); };
  EXPECT_EQ(static_cast<bool>(throws<OptionError>("cusparse", choose)), KOLA_WITH_CUSPARSE == 0);
  EXPECT_EQ(vmult(matrix, {1, -1}), Numbers({2, -3}));
}

TEST(MatrixFreeOperators, OfferEveryProductFromTheirFunctions) {
  const HostMatrix A = with_integers(scattered(7, 12, 3));
  const auto on_host = [](const HostMatrix& B) {
    return [B](Vector<double>& dst, const Vector<double>& src) { dst.copy_from(scalars(multiply(B, numbers(src)))); };
  };
  const LinearOperator<double> map(Partition(7), Partition(12), on_host(A), on_host(transposed(A)));
  const Numbers x = integers(12);
  const Numbers y = integers(7);
  EXPECT_EQ(vmult(map, x), multiply(A, x));
  EXPECT_EQ(Tvmult(map, y), multiply(transposed(A), y));

  auto u = device_vector(x);
  auto v = device_vector(y);
  map.vmult_add(v, u);
  EXPECT_EQ(numbers(v), plus(y, 1, multiply(A, x)));
  EXPECT_DOUBLE_EQ(map.residual(v, u, v), norm(y));
  map.Tvmult_add(u, v);
  EXPECT_EQ(numbers(u), plus(x, 1, multiply(transposed(A), y)));
}

TEST(MatrixFreeOperators, MayMoveTheirResultIntoPlace) {
  const LinearOperator<double> copy(2, [](Vector<double>& dst, const Vector<double>& src) { dst = Vector(src); });
  const View<double> view = device_view<double>({0, 0});
  auto wrapped = Vector<double>::wrap(view);
  copy.vmult(wrapped, {3, 4});
  EXPECT_EQ(host_copy(view), std::vector<double>({3, 4}));
}

TEST(MatrixFreeOperators, RefuseWhatTheyCannotDo) {
  const LinearOperator<double> shrinking(2,
                                         [](Vector<double>& dst, const Vector<double>&) { dst = Vector<double>(1); });
  EXPECT_TRUE(throws<UsageError>("matrix-free", [&] { return vmult(shrinking, {1, 2}); }));
  EXPECT_TRUE(throws<UsageError>("second function", [&] { return Tvmult(shrinking, {1, 2}); }));
  EXPECT_THROW(LinearOperator<double>(2, nullptr), UsageError);
}

TEST(MatrixFreeOperators, IncludeTheIdentity) {
  const auto identity = LinearOperator<double>::identity(Partition(5));
  EXPECT_EQ(vmult(identity, integers(5)), integers(5));
  EXPECT_EQ(Tvmult(identity, integers(5)), integers(5));
}

}  // namespace
}  // namespace kola::test
