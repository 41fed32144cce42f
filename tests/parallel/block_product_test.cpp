// The operations of block matrices across ranks, against Eigen. Small integers make them exact.
#include "parallel/sharing.hpp"
#include "support/block_matrices.hpp"

namespace kola::test {
namespace {

template <class Value>
class SharedBlockProducts : public testing::Test {
 protected:
  /// Checks Pᴴ, AP and PᴴAP, and then again in place for new values.
  static void expect_products(const HostMatrix& mesh, const HostMatrix& weights, const Sharing& of_fine,
                              const Sharing& of_coarse) {
    const Partition fine = of_fine.partition(weights.m);
    const Partition coarse = of_coarse.partition(weights.n);
    for (const auto& [height, width] : {std::pair(1, 1), std::pair(3, 6)}) {
      detail::BlockMatrix<Value> restriction(fine.context());
      detail::BlockMatrix<Value> half(fine.context());
      for (const unsigned seed : {1U, 2U}) {
        SCOPED_TRACE(testing::Message() << "blocks of " << height << ", seed " << seed);
        const HostMatrix A = integer_blocks(mesh, height, height, field_of<Value>, seed);
        const HostMatrix P = integer_blocks(weights, height, width, field_of<Value>, seed + 2);
        const auto matrix = block_matrix<Value>(A, height, height, fine, fine);
        const auto interpolation = block_matrix<Value>(P, height, width, fine, coarse);
        detail::transpose(restriction, interpolation);
        detail::multiply<Value>(half, matrix, matrix.values.data(), interpolation);
        const HostMatrix AP = multiply(A, P);
        EXPECT_TRUE(holds_rows_of(restriction, adjoint(P)));
        EXPECT_TRUE(holds_rows_of(half, AP));
        EXPECT_TRUE(holds_rows_of(galerkin_product(matrix, interpolation), multiply(adjoint(P), AP)));
      }
    }
  }
};
TYPED_TEST_SUITE(SharedBlockProducts, RealAndComplex);

TYPED_TEST(SharedBlockProducts, AreRightHoweverBothLevelsAreShared) {
  const HostMatrix weights = part_of(scattered(23, 9, 2), [](int row, int) { return row % 5 != 0; });
  const std::vector<Sharing> all = sharings();
  for (std::size_t i = 0; i < all.size(); ++i) {
    SCOPED_TRACE(all[i].name);
    this->expect_products(scattered(23, 23, 3), weights, all[i], all[(i + 1) % all.size()]);
  }
}

TYPED_TEST(SharedBlockProducts, AreRightIfARankHasNoNeighbours) {
  const Sharing sharing = even_sharing();
  const auto cut_off_first_rank = [&](const HostMatrix& A) {
    return part_of(A, [&](int i, int j) { return (sharing.owner(i, A.m) == 0) == (sharing.owner(j, A.n) == 0); });
  };
  this->expect_products(cut_off_first_rank(scattered(24, 24, 6)), cut_off_first_rank(scattered(24, 12, 4)), sharing,
                        sharing);
}

TYPED_TEST(SharedBlockProducts, SumsJoinTheGhostsOfBothTerms) {
  for_each_sharing([](const Sharing& sharing) {
    expect_sums<TypeParam>(scattered(19, 23, 2), scattered(19, 23, 3), sharing.partition(19), sharing.partition(23));
  });
}

TYPED_TEST(SharedBlockProducts, SubmatricesNumberTheirGhostsAnew) {
  for_each_sharing([](const Sharing& sharing) {
    for (const int period : {3, 20})
      expect_submatrices<TypeParam>(scattered(41, 41, 6), periodic_marks(41, period), sharing.partition(41));
  });
}

}  // namespace
}  // namespace kola::test
