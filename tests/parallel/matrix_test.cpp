// The models hold small integers, so that products are exact however the ranks split the sums.
#include "parallel/sharing.hpp"

namespace kola::test {
namespace {

template <class Scalar>
void expect_acts_as(const SparseMatrix<Scalar>& matrix, const HostMatrix& A) {
  const Numbers x = integers(A.n, field_of<Scalar>, 3);
  const Numbers y = integers(A.m, field_of<Scalar>, 4);
  EXPECT_EQ(shared_vmult(matrix, x), multiply(A, x));
  EXPECT_EQ(shared_Tvmult(matrix, y), multiply(transposed(A), y));
  EXPECT_EQ(matrix.n_nonzero_elements(), static_cast<GlobalIndex>(compress(A).values.size()));
}

/// Rows in the numbering of `unknowns`.
struct LocalRows {
  std::vector<int> unknowns;
  Compressed rows;
};

/// Numbers the ghosts as they turn up. With ghost rows, every other entry goes to the owner of its column.
LocalRows numbered_locally(const Sharing& sharing, const HostMatrix& A, bool with_ghost_rows) {
  std::vector<int> unknowns = owned_then(sharing, A.m, {});
  const auto place = [&unknowns](int unknown) {
    if (std::count(unknowns.begin(), unknowns.end(), unknown) == 0) unknowns.push_back(unknown);
    return static_cast<int>(std::find(unknowns.begin(), unknowns.end(), unknown) - unknowns.begin());
  };
  std::vector<Entry> entries;
  for (std::size_t k = 0; k < A.entries.size(); ++k) {
    const Entry& entry = A.entries[k];
    if (sharing.owns(with_ghost_rows && k % 2 == 1 ? entry.column : entry.row, A.m))
      entries.push_back({place(entry.row), place(entry.column), entry.value});
  }
  const int known = static_cast<int>(unknowns.size());
  return {unknowns, unsorted_rows({with_ghost_rows ? known : sharing.count(A.m), known, entries})};
}

template <class Scalar>
class SharedMatrices : public testing::Test {
 protected:
  /// Unsorted, with duplicates. Seeds change the values only.
  static HostMatrix unsorted(int m, int n, unsigned seed = 1) {
    return with_integers(scattered(m, n, 6), field_of<Scalar>, seed);
  }

  static HostMatrix hermitian(unsigned seed = 1) { return definite(scattered(29, 29, 3), field_of<Scalar>, seed); }
};
TYPED_TEST_SUITE(SharedMatrices, RealAndComplex);

TYPED_TEST(SharedMatrices, TakeUnsortedRowsAndNewValuesInTheirOrder) {
  const HostMatrix A = this->unsorted(29, 29);
  const HostMatrix B = this->unsorted(29, 29, 2);
  for_each_sharing([&](const Sharing& sharing) {
    auto matrix = shared_matrix<TypeParam>(sharing, A);
    expect_acts_as(matrix, A);
    matrix.update_values(scalars<TypeParam>(own_rows(sharing, B).values));
    expect_acts_as(matrix, B);
  });
}

TYPED_TEST(SharedMatrices, TakeRowsThatAreSortedOnAllRanksOrOnSome) {
  const HostMatrix A = this->unsorted(29, 23);
  const HostMatrix B = this->unsorted(29, 23, 2);
  for_each_sharing([&](const Sharing& sharing) {
    for (const bool is_sorted : {true, sharing.first(A.m) > 0}) {
      const auto rows_of = [&](const HostMatrix& whole) {
        return is_sorted ? compress(own_entries(sharing, whole)) : own_rows(sharing, whole);
      };
      const Compressed rows = rows_of(A);
      SparseMatrix<TypeParam> matrix(sharing.partition(A.m), sharing.partition(A.n), rows.offsets, rows.columns,
                                     scalars<TypeParam>(rows.values));
      expect_acts_as(matrix, A);
      matrix.update_values(scalars<TypeParam>(rows_of(B).values));
      expect_acts_as(matrix, B);
    }
  });
}

TYPED_TEST(SharedMatrices, MirrorATriangleAcrossRanks) {
  const HostMatrix A = this->hermitian();
  const HostMatrix B = this->hermitian(2);
  for_each_sharing([&](const Sharing& sharing) {
    for (const Triangle triangle : {Triangle::upper, Triangle::lower}) {
      auto matrix = shared_matrix<TypeParam>(sharing, triangle_of(A, triangle), triangle);
      expect_acts_as(matrix, A);
      matrix.update_values(scalars<TypeParam>(own_rows(sharing, triangle_of(B, triangle)).values));
      expect_acts_as(matrix, B);
    }
  });
}

TYPED_TEST(SharedMatrices, FollowWritesToWrappedValues) {
  const Sharing even = even_sharing();
  const HostMatrix A = this->unsorted(29, 22);
  const HostMatrix B = this->unsorted(29, 22, 2);
  const Compressed rows = own_rows(even, A);
  const auto offsets = device_view(std::vector<Offset>(rows.offsets.begin(), rows.offsets.end()));
  const auto values = device_view(scalars<TypeParam>(rows.values));
  auto matrix = SparseMatrix<TypeParam>::wrap(Partition(A.m, even.context), Partition(A.n, even.context), offsets,
                                              device_view(rows.columns), values);
  expect_acts_as(matrix, A);
  Kokkos::deep_copy(values, device_view(scalars<TypeParam>(own_rows(even, B).values)));
  matrix.values_changed();
  expect_acts_as(matrix, B);
  matrix.update_values(scalars<TypeParam>(rows.values));
  expect_acts_as(matrix, A);
}

TYPED_TEST(SharedMatrices, TakeEntriesFromAnyRankAndNewValuesInTheirOrder) {
  const HostMatrix A = this->hermitian();
  const HostMatrix B = this->hermitian(2);
  for_each_sharing([&](const Sharing& sharing) {
    for (const Triangle triangle : {Triangle::general, Triangle::lower}) {
      const HostMatrix given = triangle_of(A, triangle);
      const HostMatrix next = triangle_of(B, triangle);
      std::vector<GlobalIndex> rows, columns;
      std::vector<TypeParam> values, next_values;
      for (std::size_t k = own_rank(); k < given.entries.size(); k += rank_count()) {
        rows.push_back(given.entries[k].row);
        columns.push_back(given.entries[k].column);
        values.push_back(scalar<TypeParam>(given.entries[k].value));
        next_values.push_back(scalar<TypeParam>(next.entries[k].value));
      }
      const Partition partition = sharing.partition(A.m);
      auto matrix = SparseMatrix<TypeParam>::from_coo(partition, partition, rows, columns, values, triangle);
      expect_acts_as(matrix, A);
      matrix.update_values(next_values);
      expect_acts_as(matrix, B);
    }
  });
}

TYPED_TEST(SharedMatrices, TakeACodesOwnNumberingAndNewValuesInItsOrder) {
  const HostMatrix A = this->unsorted(29, 29);
  const HostMatrix B = this->unsorted(29, 29, 2);
  for_each_sharing([&](const Sharing& sharing) {
    for (const bool with_ghost_rows : {false, true}) {
      const auto [unknowns, rows] = numbered_locally(sharing, A, with_ghost_rows);
      const auto partition = Partition::from_local_numbering(sharing.count(A.m), labels_of(unknowns), sharing.context);
      auto matrix = SparseMatrix<TypeParam>::from_local_numbering(partition, rows.offsets, rows.columns,
                                                                  scalars<TypeParam>(rows.values));
      expect_acts_as(matrix, A);
      matrix.update_values(scalars<TypeParam>(numbered_locally(sharing, B, with_ghost_rows).rows.values));
      expect_acts_as(matrix, B);
    }
  });
}

TYPED_TEST(SharedMatrices, TakeAWriteToTheValuesOfTheOwnedColumns) {
  const HostMatrix A = this->unsorted(29, 29);
  for_each_sharing([&](const Sharing& sharing) {
    auto matrix = shared_matrix<TypeParam>(sharing, A);
    expect_acts_as(matrix, A);
    const View<TypeParam> values = matrix.values();
    Kokkos::deep_copy(values, device_view(scalars<TypeParam>(scaled(numbers(host_copy(values)), 2))));
    matrix.values_changed();
    HostMatrix expected = A;
    for (Entry& entry : expected.entries)
      if (sharing.owner(entry.row, A.m) == sharing.owner(entry.column, A.n)) entry.value *= 2;
    expect_acts_as(matrix, expected);
  });
}

TYPED_TEST(SharedMatrices, MapBetweenDifferentPartitions) {
  for_each_sharing([&](const Sharing& sharing) {
    for (const HostMatrix& A : {this->unsorted(31, 17), this->unsorted(17, 31), this->unsorted(20, 20)}) {
      const Partition range = sharing.partition(A.m);
      const Partition domain = uneven_sharing(sharing.context).partition(A.n);
      const Compressed rows = own_rows(sharing, A);
      const SparseMatrix<TypeParam> matrix(range, domain, rows.offsets, rows.columns, scalars<TypeParam>(rows.values));
      expect_acts_as(matrix, A);
      const SparseMatrix<TypeParam> transpose = matrix.transpose();
      EXPECT_TRUE(transpose.range() == domain && transpose.domain() == range);
      expect_acts_as(transpose, transposed(A));

      Numbers diagonal(std::min(A.m, A.n));
      for (const Entry& entry : part_of(A, std::equal_to<>()).entries) diagonal[entry.row] += entry.value;
      EXPECT_EQ(gathered(matrix.diagonal()), diagonal);
      EXPECT_EQ(matrix.n_zero_diagonals(), std::count(diagonal.begin(), diagonal.end(), Number()));
    }
  });
}

TYPED_TEST(SharedMatrices, MultiplyWithADenseRowOrWithoutNeighbours) {
  const HostMatrix last_rank_apart = disconnected(laplacian(4), diagonal_matrix(Numbers(20, 1)));
  const HostMatrix one_way = pattern(24, 24, [](int) { return std::vector<int>{23}; });
  for_each_sharing([&](const Sharing& sharing) {
    for (const HostMatrix& shape : {with_dense_line({400, 400, {}}, 250), last_rank_apart, one_way, {2, 2, {}}}) {
      const HostMatrix A = with_integers(shape, field_of<TypeParam>);
      expect_acts_as(shared_matrix<TypeParam>(sharing, A), A);
    }
  });
}

TYPED_TEST(SharedMatrices, AddProductsAndFormResidualsAndNorms) {
  const HostMatrix A = this->unsorted(29, 29);
  const Numbers x = integers(29, field_of<TypeParam>, 3);
  const Numbers b = integers(29, field_of<TypeParam>, 4);
  const Numbers Ax = multiply(A, x);
  for_each_sharing([&](const Sharing& sharing) {
    const auto matrix = shared_matrix<TypeParam>(sharing, A);
    const auto u = shared_vector<TypeParam>(matrix.domain(), x);
    auto v = shared_vector<TypeParam>(matrix.range(), b);
    EXPECT_EQ(number(matrix.matrix_scalar_product(v, u)), dot(Ax, b));
    EXPECT_DOUBLE_EQ(matrix.residual(v, u, v), residual_norm(A, x, b));
    EXPECT_EQ(gathered(v), plus(b, -1, Ax));
    matrix.vmult_add(v, u);
    EXPECT_EQ(gathered(v), b);
    matrix.Tvmult_add(v, u);
    EXPECT_EQ(gathered(v), plus(b, 1, multiply(transposed(A), x)));
    EXPECT_DOUBLE_EQ(matrix.linfty_norm(), largest_row_sum(A));
    EXPECT_DOUBLE_EQ(matrix.l1_norm(), largest_row_sum(transposed(A)));
    EXPECT_DOUBLE_EQ(matrix.frobenius_norm(), norm(compress(A).values));
  });
}

TYPED_TEST(SharedMatrices, FindAsymmetryThatLiesOnlyBetweenRanks) {
  const HostMatrix band = definite(tridiagonal(29, 1, 1, 1), field_of<TypeParam>);
  for_each_sharing([&](const Sharing& sharing) {
    const auto is_symmetric_with = [&](const std::vector<Entry>& corners) {
      HostMatrix A = band;
      A.entries.insert(A.entries.end(), corners.begin(), corners.end());
      return shared_matrix<TypeParam>(sharing, A).is_symmetric();
    };
    EXPECT_TRUE(is_symmetric_with({{0, 28, 1}, {28, 0, 1 + 1e-15}}));
    EXPECT_TRUE(is_symmetric_with({{0, 28, 0}}));
    EXPECT_FALSE(is_symmetric_with({{0, 28, 1}, {28, 0, 1 + 1e-9}}));
    EXPECT_FALSE(is_symmetric_with({{28, 0, 1}}));
    EXPECT_FALSE(is_symmetric_with({{27, 28, 1}}));
  });
}

TYPED_TEST(SharedMatrices, ScaleAndReinitApartFromTheirCopies) {
  const HostMatrix A = this->unsorted(29, 29);
  const HostMatrix B = this->unsorted(12, 35);
  for_each_sharing([&](const Sharing& sharing) {
    auto matrix = shared_matrix<TypeParam>(sharing, A);
    SparseMatrix<TypeParam> copy = matrix;
    matrix *= 6;
    matrix /= 2;
    expect_acts_as(matrix, scaled(A, 3));
    const Compressed rows = own_rows(sharing, B);
    matrix.reinit(sharing.partition(B.m), sharing.partition(B.n), rows.offsets, rows.columns,
                  scalars<TypeParam>(rows.values));
    expect_acts_as(matrix, B);
    expect_acts_as(copy, A);
    copy.update_values(scalars<TypeParam>(own_rows(sharing, scaled(A, -2)).values));
    expect_acts_as(copy, scaled(A, -2));
  });
}

TEST(NodeBlocks, CountOnlyIfTheyAreFullOnAllRanksAndBetweenThem) {
  for_each_sharing([](const Sharing& sharing) {
    Sharing by_nodes = sharing;
    for (int rank = 0; rank < rank_count(); ++rank)
      by_nodes.weights[rank] = sharing.starts(11)[rank + 1] - sharing.starts(11)[rank];
    HostMatrix A = in_blocks(tridiagonal(11, -1, 2, -1), 3);
    EXPECT_EQ(shared_matrix(by_nodes, A).block_size(), 3);
    A.entries.push_back({32, 0, 1});
    EXPECT_EQ(shared_matrix(by_nodes, A).block_size(), 1);
  });
}

TEST(HaloExchange, SendsEachNeighbourOneGridLineAndReducesNothing) {
  const int side = 12;
  const auto matrix = shared_matrix(even_sharing(), laplacian(side));
  Vector<double> x(matrix.domain()), y(matrix.range());
  matrix.vmult(y, x);  // the first product also sets up, which is collective
  const Traffic before = matrix.context().communicator().traffic();
  matrix.vmult(y, x);
  const Traffic after = matrix.context().communicator().traffic();
  const int neighbours = (own_rank() > 0 ? 1 : 0) + (own_rank() < rank_count() - 1 ? 1 : 0);
  EXPECT_EQ(after.messages - before.messages, neighbours);
  EXPECT_EQ(after.bytes - before.bytes, neighbours * side * 8);
  EXPECT_EQ(after.reductions, before.reductions);
}

}  // namespace
}  // namespace kola::test
