// Sparse products and transposes against Eigen. All values are small integers, so results are exact.
#include <array>
#include <numeric>

#include "support/block_matrices.hpp"

namespace kola::test {
namespace {

/// The height and width of the left factor's blocks, and the width of the right one's.
using BlockSizes = std::array<int, 3>;

constexpr std::array<BlockSizes, 8> block_sizes = {
    {{1, 1, 1}, {3, 3, 6}, {6, 3, 6}, {6, 6, 6}, {2, 2, 3}, {1, 1, 12}, {12, 1, 12}, {5, 8, 1}}};

template <class Value>
class BlockProducts : public testing::Test {
 protected:
  static constexpr Field field = field_of<Value>;

  static void expect_product(const HostMatrix& left_shape, const HostMatrix& right_shape, const BlockSizes& sizes) {
    SCOPED_TRACE(testing::PrintToString(sizes));
    const HostMatrix L = integer_blocks(left_shape, sizes[0], sizes[1], field);
    const HostMatrix R = integer_blocks(right_shape, sizes[1], sizes[2], field, 2);
    const HostMatrix expected = multiply(L, R);
    const auto left = block_matrix<Value>(L, sizes[0], sizes[1]);
    const auto right = block_matrix<Value>(R, sizes[1], sizes[2]);
    for (const detail::RowOrder order : {detail::RowOrder::sorted, detail::RowOrder::any})
      EXPECT_TRUE(holds_rows_of(block_product(left, right, {}, order), expected, order));
    EXPECT_TRUE(holds_rows_of(block_adjoint(right), adjoint(R)));
  }

  /// Row 1 of the product has `length` columns, from three overlapping rows. The many others are short.
  static void expect_long_row(int length, const BlockSizes& sizes) {
    const HostMatrix left = pattern(40, 40, [](int row) {
      return row == 1 ? std::vector<int>{0, 1, 2} : std::vector<int>{3 + row % 37};
    });
    const HostMatrix right = pattern(40, 3 * length, [length](int row) {
      std::vector<int> columns(row < 3 ? length / 2 + 1 : 1);
      std::iota(columns.begin(), columns.end(), row < 3 ? row * (length - length / 2 - 1) / 2 : row);
      for (int& column : columns) column *= 3;
      return columns;
    });
    expect_product(left, right, sizes);
  }
};
TYPED_TEST_SUITE(BlockProducts, Scalars);

TYPED_TEST(BlockProducts, TakeBlocksOfAnyShape) {
  for (const BlockSizes& sizes : block_sizes) this->expect_product(scattered(19, 23, 4), scattered(23, 17, 3), sizes);
}

TYPED_TEST(BlockProducts, TakeRowsLongerThanATeam) {
  for (const BlockSizes& sizes : {block_sizes[0], block_sizes[4]})
    this->expect_product(scattered(5, 150, 90), scattered(150, 200, 45), sizes);
}

TYPED_TEST(BlockProducts, TakeRightRowsOfEachShortLength) {
  for (int length = 1; length <= 20; ++length)
    this->expect_product(scattered(9, 100, 90), scattered(100, 300, length), block_sizes[0]);
}

TYPED_TEST(BlockProducts, TakeEmptyRowsAndEmptyMatrices) {
  const auto holed = [](const HostMatrix& A) {
    return part_of(A, [](int row, int column) { return row % 3 != 0 && column % 4 != 0; });
  };
  for (const BlockSizes& sizes : {block_sizes[0], block_sizes[1]}) {
    this->expect_product(holed(scattered(19, 22, 2)), holed(scattered(22, 17, 3)), sizes);
    this->expect_product({4, 5, {}}, scattered(5, 3, 2), sizes);
    this->expect_product(scattered(4, 5, 2), {5, 3, {}}, sizes);
    this->expect_product({0, 5, {}}, scattered(5, 3, 2), sizes);
    this->expect_product({4, 0, {}}, {0, 3, {}}, sizes);
  }
}

TYPED_TEST(BlockProducts, TakeRowsOfHundredsOfColumns) {
  for (const int length : {256, 257, 777})
    for (const BlockSizes& sizes : {block_sizes[0], block_sizes[1]}) this->expect_long_row(length, sizes);
}

TYPED_TEST(BlockProducts, TakeARowTooLongForSharedMemory) { this->expect_long_row(20011, block_sizes[0]); }

TYPED_TEST(BlockProducts, UseOnlyTheEntriesWithTheWantedMark) {
  const HostMatrix shape = scattered(20, 20, 6);
  const auto mark_of = [](int node, int other) { return static_cast<std::uint8_t>((node + 3 * other) % 4); };
  const Compressed blocks = compress(shape);
  std::vector<std::uint8_t> marks;
  for (int node = 0; node < shape.m; ++node)
    for (int k = blocks.offsets[node]; k < blocks.offsets[node + 1]; ++k)
      marks.push_back(mark_of(node, blocks.columns[k]));
  const View<std::uint8_t> on_device = device_view(marks);

  for (const int size : {1, 3})
    for (const int length : {1, 2})
      for (const unsigned wanted : {1U, 2U, 4U}) {
        const HostMatrix L = integer_blocks(shape, size, size, this->field);
        const HostMatrix R = integer_blocks(scattered(20, 9, length), size, size, this->field, 2);
        const HostMatrix chosen = part_of(L, [&](int i, int j) { return (mark_of(i / size, j / size) & wanted) != 0; });
        const auto product = block_product(block_matrix<TypeParam>(L, size, size),
                                           block_matrix<TypeParam>(R, size, size), {on_device.data(), wanted});
        EXPECT_TRUE(holds_rows_of(product, multiply(chosen, R))) << size << ", " << length << ", " << wanted;
      }
}

TYPED_TEST(BlockProducts, ForGalerkinLeaveOutOnlyRowsThatAreNeverRead) {
  const auto is_interpolated = [](int row, int /*column*/) { return row % 4 != 1; };
  const HostMatrix A = with_integers(laplacian(6), this->field);
  const HostMatrix P = with_integers(part_of(scattered(36, 8, 2), is_interpolated), this->field);
  const auto matrix = block_matrix<TypeParam>(A);
  const auto weights = block_matrix<TypeParam>(P);
  EXPECT_TRUE(
      holds_rows_of(block_product(matrix, weights, {nullptr, 0, true}), part_of(multiply(A, P), is_interpolated)));
  EXPECT_TRUE(holds_rows_of(galerkin_product(matrix, weights), multiply(adjoint(P), multiply(A, P))));
}

TYPED_TEST(BlockProducts, AreRedoneInPlaceForNewValues) {
  const Context context;
  detail::BlockMatrix<TypeParam> product(context);
  detail::BlockMatrix<TypeParam> transpose(context);
  for (const unsigned seed : {1U, 2U, 3U}) {
    const HostMatrix L = integer_blocks(scattered(12, 15, 3), 2, 3, this->field, seed);
    const HostMatrix R = integer_blocks(scattered(15, 9, 2), 3, 4, this->field, seed + 10);
    const auto left = block_matrix<TypeParam>(L, 2, 3);
    if (seed == 3) product.release_entries();
    detail::multiply<TypeParam>(product, left, left.values.data(), block_matrix<TypeParam>(R, 3, 4));
    detail::transpose(transpose, left);
    EXPECT_TRUE(holds_rows_of(product, multiply(L, R))) << seed;
    EXPECT_TRUE(holds_rows_of(transpose, adjoint(L))) << seed;
  }
}

TEST(BlockMatrices, RefuseMoreEntriesThanAnOffsetCounts) {
  if (KOLA_WIDE_OFFSETS != 0) GTEST_SKIP() << "wide offsets count past any memory";
  const Context context;
  detail::BlockMatrix<double> product(context);
  product.range = product.domain = Partition(3, context);
  const std::vector<Offset> counts(3, 1 << 30);
  detail::copy_bytes(context, product.start_counting(), counts.data(), 3 * sizeof(Offset));
  EXPECT_TRUE(throws<SetupError>("KOLA_WIDE_OFFSETS", [&] { product.take_counts(); }));
}

}  // namespace
}  // namespace kola::test
