// Products of a hierarchy's matrices with vectors. All values are small integers, so results are exact.
#include <numeric>

#include "sparse/spmv/product.hpp"
#include "support/block_matrices.hpp"

namespace kola::test {
namespace {

using detail::Role;

/// Each row is a run of neighbouring columns.
HostMatrix with_row_lengths(int m, int n, const std::function<int(int row)>& length_of) {
  return pattern(m, n, [&](int row) {
    std::vector<int> columns(length_of(row));
    std::iota(columns.begin(), columns.end(), 7 * row);
    return columns;
  });
}

template <class Value>
class VectorProducts : public testing::Test {
 protected:
  static constexpr Field field = field_of<Value>;

  /// Computes b − A x twice, with other values in A the second time.
  static void expect_residuals(const HostMatrix& shape, Role role, int height = 1, int width = 1) {
    SCOPED_TRACE(testing::Message() << shape.m << " by " << shape.n << ", role " << static_cast<int>(role));
    auto matrix = block_matrix<Value>(integer_blocks(shape, height, width, field), height, width);
    const Context& context = matrix.context();
    detail::Product<Value> product(matrix, role);
    for (const unsigned seed : {2U, 3U}) {
      const HostMatrix A = integer_blocks(shape, height, width, field, seed);
      product.unload();
      matrix.values = detail::upload(context, scalars<Value>(compress(A).values));
      product.load();
      if (product.has_copy()) matrix.values = {};

      const Numbers x = integers(A.n, field, 4);
      const Numbers b = integers(A.m, field, 5);
      const auto factor = detail::upload(context, scalars<Value>(x));
      const auto result = detail::upload(context, scalars<Value>(b));
      product.apply(factor.data(), detail::StoreProduct<Value>{result.data(), result.data(), -1});
      EXPECT_EQ(numbers(detail::download(context, result.data(), result.size())), plus(b, -1, multiply(A, x)));
    }
  }
};
TYPED_TEST_SUITE(VectorProducts, Scalars);

TYPED_TEST(VectorProducts, TakeAnyNumberOfRows) {
  for (const int rows : {1, 7, 8, 9, 63, 64, 65, 1000})
    for (const Role role : {Role::finest, Role::coarse}) this->expect_residuals(scattered(rows, rows, 5), role);
}

TYPED_TEST(VectorProducts, TakeBlocksOfAnyShape) {
  for (const auto& [height, width] : {std::pair{1, 1}, {1, 3}, {3, 6}, {2, 5}}) {
    this->expect_residuals(scattered(150, 20, 3), Role::interpolation, height, width);
    this->expect_residuals(scattered(20, 150, 30), Role::restriction, width, height);
    this->expect_residuals(scattered(70, 70, 9), Role::coarse, width, width);
  }
}

TYPED_TEST(VectorProducts, TakeEmptyRowsAndEmptyMatrices) {
  this->expect_residuals(with_row_lengths(200, 50, [](int row) { return row % 5; }), Role::interpolation);
  this->expect_residuals(with_row_lengths(200, 50, [](int row) { return row == 100 ? 2 : 0; }), Role::interpolation);
  this->expect_residuals({70, 0, {}}, Role::interpolation);
  this->expect_residuals({0, 70, {}}, Role::restriction);
}

TYPED_TEST(VectorProducts, TakeRowsOfHundredsOfColumns) {
  this->expect_residuals(with_row_lengths(64, 600, [](int row) { return 500 + row * 11 % 40; }), Role::restriction);
}

TYPED_TEST(VectorProducts, TakeADenseRow) {
  this->expect_residuals(with_dense_line(scattered(700, 700, 2), 3), Role::coarse);
}

TEST(BundledRows, AreMadeOnlyWhereTheyNeedLittlePadding) {
  if (detail::takes_gpu_paths) GTEST_SKIP() << "only a CPU bundles rows";
  const auto is_copied = [](const HostMatrix& A) {
    const auto matrix = block_matrix<double>(A);
    detail::Product<double> product(matrix, Role::coarse);
    product.load();
    return product.has_copy();
  };
  EXPECT_TRUE(is_copied(with_row_lengths(640, 640, [](int row) { return row % 2 == 0 ? 3 : 90; })));
  EXPECT_FALSE(is_copied(with_dense_line(scattered(700, 700, 2), 3)));
}

}  // namespace
}  // namespace kola::test
