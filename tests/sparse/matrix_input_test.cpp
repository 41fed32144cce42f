#include <algorithm>
#include <cstdint>
#include <numeric>

#include "support/on_device.hpp"

namespace kola::test {
namespace {

/// A matrix's entries as a careless caller would list them: by rows, but otherwise as they come.
struct Listing {
  explicit Listing(HostMatrix A) : offsets(A.m + 1) {
    std::stable_sort(A.entries.begin(), A.entries.end(), [](const Entry& a, const Entry& b) { return a.row < b.row; });
    for (const Entry& entry : A.entries) {
      ++offsets[entry.row + 1];
      rows.push_back(entry.row);
      columns.push_back(entry.column);
      values.push_back(entry.value);
    }
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  }

  std::vector<Offset> offsets;
  std::vector<Index> rows;
  std::vector<Index> columns;
  Numbers values;
};

/// Has unsorted columns, duplicates, a stored zero, empty rows and a dense row.
HostMatrix unsorted_matrix(Field field, unsigned seed = 1) {
  HostMatrix A = part_of(scattered(41, 150, 9), [](int row, int) { return row % 10 != 0; });
  for (int k = 0; k < 300; ++k) A.entries.push_back({7, k * 7 % 150, 1});
  A = with_integers(A, field, seed);
  A.entries.push_back({20, 3, 0});
  return A;
}

/// Checks the stored rows, and the copies of them that products keep.
template <class Scalar>
void expect_holds(const SparseMatrix<Scalar>& matrix, const HostMatrix& A) {
  const Compressed rows = compress(A);
  EXPECT_EQ(host_copy(matrix.row_offsets()), std::vector<Offset>(rows.offsets.begin(), rows.offsets.end()));
  EXPECT_EQ(host_copy(matrix.column_indices()), rows.columns);
  EXPECT_EQ(numbers(host_copy(matrix.values())), rows.values);
  EXPECT_EQ(vmult(matrix, integers(A.n)), multiply(A, integers(A.n)));
  EXPECT_EQ(Tvmult(matrix, integers(A.m)), multiply(transposed(A), integers(A.m)));
}

template <class Scalar>
class MatrixInput : public testing::Test {};
TYPED_TEST_SUITE(MatrixInput, Scalars);

TYPED_TEST(MatrixInput, IsTidiedAndUpdatedInTheCallersOrder) {
  const HostMatrix A = unsorted_matrix(field_of<TypeParam>);
  const HostMatrix B = unsorted_matrix(field_of<TypeParam>, 2);
  const Listing list(A);
  SparseMatrix<TypeParam> matrix(A.m, A.n, list.offsets, list.columns, scalars<TypeParam>(list.values));
  expect_holds(matrix, A);
  SparseMatrix<TypeParam> copy = matrix;
  copy.update_values(device_view(scalars<TypeParam>(Listing(B).values), 1));
  expect_holds(copy, B);
  expect_holds(matrix, A);
}

TYPED_TEST(MatrixInput, MayBeCoordinatesInAnyOrder) {
  // Listed by columns, so that the rows are out of order.
  const HostMatrix A = unsorted_matrix(field_of<TypeParam>);
  const HostMatrix B = unsorted_matrix(field_of<TypeParam>, 2);
  const Listing list(transposed(A));
  auto matrix = SparseMatrix<TypeParam>::from_coo(A.m, A.n, list.columns, device_view(list.rows, 1),
                                                  scalars<TypeParam>(list.values));
  expect_holds(matrix, A);
  matrix.update_values(scalars<TypeParam>(Listing(transposed(B)).values));
  expect_holds(matrix, B);
}

TYPED_TEST(MatrixInput, MayBeOneTriangleOfAHermitianMatrix) {
  const HostMatrix A = definite(scattered(37, 37, 4), field_of<TypeParam>);
  const HostMatrix B = definite(scattered(37, 37, 4), field_of<TypeParam>, 2);
  for (const Triangle triangle : {Triangle::upper, Triangle::lower}) {
    const Listing list(triangle_of(A, triangle));
    const auto values = scalars<TypeParam>(list.values);
    expect_holds(SparseMatrix<TypeParam>::from_coo(37, 37, list.rows, list.columns, values, triangle), A);
    SparseMatrix<TypeParam> matrix(37, 37, list.offsets, list.columns, values, triangle);
    expect_holds(matrix, A);
    matrix.update_values(scalars<TypeParam>(Listing(triangle_of(B, triangle)).values));
    expect_holds(matrix, B);
  }
}

TYPED_TEST(MatrixInput, IsAliasedWhenSortedAndWrapped) {
  const HostMatrix A = with_integers(scattered(45, 33, 5), field_of<TypeParam>);
  const Compressed rows = compress(A);
  for (const Backend backend : backends()) {
    const View<Offset> offsets = device_view(std::vector<Offset>(rows.offsets.begin(), rows.offsets.end()), 1);
    const View<Index> columns = device_view(rows.columns, 1);
    const View<TypeParam> values = device_view(scalars<TypeParam>(rows.values), 1);
    auto matrix = SparseMatrix<TypeParam>::wrap(A.m, A.n, offsets, columns, values);
    matrix.set_backend(backend);
    EXPECT_EQ(matrix.row_offsets().data(), offsets.data());
    EXPECT_EQ(matrix.column_indices().data(), columns.data());
    EXPECT_EQ(matrix.values().data(), values.data());
    expect_holds(matrix, A);
    Vector<TypeParam>::wrap(values) *= 3;
    matrix.values_changed();
    expect_holds(matrix, scaled(A, 3));
  }
}

TYPED_TEST(MatrixInput, StaysInStepWithUnsortedViewsThatItWraps) {
  const HostMatrix A = unsorted_matrix(field_of<TypeParam>);
  const Listing list(A);
  const View<TypeParam> values = device_view(scalars<TypeParam>(list.values));
  auto matrix = SparseMatrix<TypeParam>::wrap(A.m, A.n, device_view(list.offsets), device_view(list.columns), values);
  expect_holds(matrix, A);
  Vector<TypeParam>::wrap(values) *= 3;
  matrix.values_changed();
  expect_holds(matrix, scaled(A, 3));
  matrix *= 2;
  EXPECT_EQ(numbers(host_copy(values)), scaled(list.values, 6));
  matrix.update_values(scalars<TypeParam>(list.values));
  EXPECT_EQ(numbers(host_copy(values)), list.values);
}

#if KOLA_WITH_COMPLEX
TEST(MatrixInputTypes, IncludeStandardComplexNumbers) {
  const HostMatrix A = unsorted_matrix(Field::complex);
  const Listing list(A);
  expect_holds(SparseMatrix<Complex>(A.m, A.n, list.offsets, list.columns, list.values), A);
}
#endif

TEST(MatrixInputTypes, IncludeWideAndUnsignedIndicesOnHostAndDevice) {
  const HostMatrix A = unsorted_matrix(Field::real);
  const Listing list(A);
  const std::vector<std::uint64_t> offsets(list.offsets.begin(), list.offsets.end());
  const std::vector<std::uint32_t> rows(list.rows.begin(), list.rows.end());
  const std::vector<std::int64_t> columns(list.columns.begin(), list.columns.end());
  const std::vector<double> values = scalars(list.values);
  expect_holds(SparseMatrix<double>(A.m, A.n, offsets, columns, values), A);
  expect_holds(SparseMatrix<double>(A.m, A.n, device_view(offsets), device_view(columns), device_view(values)), A);
  expect_holds(SparseMatrix<double>::from_coo(A.m, A.n, rows, columns, values), A);
}

TEST(MatrixInputTypes, ExcludeStridedViewsAtCompileTime) {
  EXPECT_FALSE((detail::is_plain_view<Kokkos::View<double*, Kokkos::LayoutStride, MemorySpace>>));
}

/// Whether these compressed rows of a 3×3 matrix are refused with a message that holds `words`.
testing::AssertionResult refuses_rows(const char* words, InputIndices offsets, InputIndices columns,
                                      InputValues<double> values = {1, 2, 3}, Triangle triangle = Triangle::general) {
  return throws<InputError>(words, [&] { return SparseMatrix<double>(3, 3, offsets, columns, values, triangle); });
}

TEST(BadMatrixInput, InTheOffsetsIsNamedByRow) {
  EXPECT_TRUE(refuses_rows("decrease in row 1", {0, 2, 1, 3}, {0, 1, 2}));
  EXPECT_TRUE(refuses_rows("row 0", {0, -1, 2, 3}, {0, 1, 2}));
  EXPECT_TRUE(refuses_rows("row 1", {0, 1, 2000000000, 3}, {0, 1, 2}));
  EXPECT_TRUE(refuses_rows("row 2", {0, 1, 2, 2}, {0, 1, 2}));
  EXPECT_TRUE(refuses_rows("zero-based", {1, 2, 3, 4}, {1, 2, 3}));
}

TEST(BadMatrixInput, InTheColumnsIsNamedByRowAndColumn) {
  EXPECT_TRUE(refuses_rows("row 1, column 3", {0, 1, 2, 3}, {0, 3, 2}));
  EXPECT_TRUE(refuses_rows("row 2, column -1", {0, 0, 0, 3}, {0, 1, -1}));
  EXPECT_TRUE(refuses_rows("row 2, column 0", {0, 1, 2, 3}, {0, 1, 0}, {1, 2, 3}, Triangle::upper));
  EXPECT_TRUE(refuses_rows("row 0, column 1", {0, 1, 2, 3}, {1, 1, 2}, {1, 2, 3}, Triangle::lower));
  EXPECT_TRUE(throws<InputError>("row 5, column 1", [] {
    return SparseMatrix<double>::from_coo(3, 3, {0, 5, 2}, {0, 1, 2}, {1, 2, 3});
  }));
}

TEST(BadMatrixInput, PastTheIndexTypeDoesNotWrapAround) {
  const std::int64_t wrap = std::int64_t{1} << 32;
  EXPECT_TRUE(refuses_rows("column 4294967297", {0, 1, 2, 3}, std::vector<std::int64_t>{0, wrap + 1, 2}));
  EXPECT_TRUE(refuses_rows("row 0", std::vector<std::int64_t>{0, wrap + 1, 2, 3}, {0, 1, 2}));
  EXPECT_TRUE(refuses_rows("column 4000000000", {0, 1, 2, 3}, std::vector<std::uint32_t>{0, 4000000000, 2}));
  EXPECT_THROW(SparseMatrix<double>(1, wrap + 1, {0, 1}, {0}, {1.0}), UsageError);
}

TEST(BadMatrixInput, OfTheWrongSizeIsNamedByItsCount) {
  EXPECT_TRUE(refuses_rows("4 row offsets", {0, 1, 3}, {0, 1, 2}));
  EXPECT_TRUE(refuses_rows("2 values", {0, 1, 2, 3}, {0, 1, 2}, {1, 2}));
  EXPECT_TRUE(throws<InputError>("2 rows", [] { return SparseMatrix<double>::from_coo(3, 3, {1, 2}, {0}, {1.0}); }));
  EXPECT_TRUE(throws<InputError>("square", [] {
    return SparseMatrix<double>(1, 2, {0, 1}, {0}, {1.0}, Triangle::upper);
  }));
}

TEST(BadMatrixInput, ThatIsNotFiniteIsNamedByRowAndColumn) {
  EXPECT_TRUE(refuses_rows("row 1, column 2", {0, 1, 2, 3}, {0, 2, 1}, {1, not_a_number, 3}));
  EXPECT_TRUE(refuses_rows("row 0, column 2", {0, 3, 3, 3}, {2, 1, 0}, {-infinity, 2, 3}));
  EXPECT_TRUE(refuses_rows("row 0, column 1", {0, 3, 3, 3}, {1, 1, 0}, {1e308, 1e308, 3}));
}

TEST(BadMatrixInput, LeavesAnExistingMatrixAsItWas) {
  const HostMatrix A = diagonal_matrix({1, 2, 1e10});
  auto matrix = device_matrix(A);
  EXPECT_TRUE(throws<InputError>("row 1, column 1", [&] { matrix.update_values({7, not_a_number, 7}); }));
  EXPECT_THROW(matrix.update_values({7, 7}), InputError);
  EXPECT_THROW(matrix.reinit(2, 2, {0, 1, 2}, {0, 2}, {7, 7}), InputError);
  EXPECT_THROW(matrix /= 0, UsageError);
  EXPECT_THROW(matrix *= not_a_number, UsageError);
  expect_holds(matrix, A);
  EXPECT_THROW(matrix *= 1e300, InputError);
  expect_holds(matrix, A);
}

TEST(InputLists, ThatAreEmptyHoldNothing) {
  EXPECT_EQ(SparseMatrix<double>(2, 2, {0, 0, 0}, {}, {}).n_nonzero_elements(), 0);
}

}  // namespace
}  // namespace kola::test
