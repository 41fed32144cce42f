// All values are small integers, so results are exact.
#include "support/block_matrices.hpp"

namespace kola::test {
namespace {

template <class Value>
class SumsAndSubmatrices : public testing::Test {};
TYPED_TEST_SUITE(SumsAndSubmatrices, Scalars);

TYPED_TEST(SumsAndSubmatrices, ASumHasTheEntriesOfEitherTerm) {
  expect_sums<TypeParam>(scattered(19, 23, 4), scattered(19, 23, 7), Partition(19), Partition(23));
  expect_sums<TypeParam>(scattered(5, 300, 90), scattered(5, 300, 150), Partition(5), Partition(300));
  expect_sums<TypeParam>({6, 9, {}}, scattered(6, 9, 2), Partition(6), Partition(9));
}

TYPED_TEST(SumsAndSubmatrices, TwoFieldsCutAMatrixIntoFourBlocks) {
  expect_submatrices<TypeParam>(scattered(41, 41, 6), periodic_marks(41, 4), Partition(41));
  expect_submatrices<TypeParam>(with_dense_line(laplacian(12), 7), periodic_marks(144, 2), Partition(144));
}

TYPED_TEST(SumsAndSubmatrices, AFieldMayBeEmpty) {
  expect_submatrices<TypeParam>(scattered(9, 9, 3), periodic_marks(9, 10), Partition(9));
}

TYPED_TEST(SumsAndSubmatrices, ASubsetInAnotherOrderGivesSortedRows) {
  const HostMatrix A = with_integers(scattered(20, 20, 8), field_of<TypeParam>);
  const Partition rows(20);
  std::vector<Index> picks(15);
  for (int i = 0; i < 15; ++i) picks[i] = 14 - i;
  const auto subset = detail::Subset::of(rows, detail::upload(rows.context(), picks));
  detail::BlockMatrix<TypeParam> part(rows.context());
  detail::extract_submatrix(part, block_matrix<TypeParam>(A), subset, subset);

  HostMatrix expected{15, 15, {}};
  for (const Entry& entry : A.entries)
    if (entry.row < 15 && entry.column < 15)
      expected.entries.push_back({14 - entry.row, 14 - entry.column, entry.value});
  EXPECT_TRUE(holds_rows_of(part, expected));
}

}  // namespace
}  // namespace kola::test
