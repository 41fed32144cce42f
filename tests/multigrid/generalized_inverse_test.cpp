#include "multigrid/generalized_inverse.hpp"

#include "support/dense_oracles.hpp"
#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

template <class Scalar>
class GeneralizedInverses : public testing::Test {
 protected:
  using Wide = detail::Wide<Scalar>;

  /// Leaves room for a condition number of some thousands.
  static constexpr double rounding = 1e-11;

  static HostMatrix random_matrix(int m, int n, unsigned seed) {
    return from_dense_values(m, n, integers(m * n, field_of<Scalar>, seed));
  }

  static HostMatrix inverse_of(const HostMatrix& A, int rank, double threshold = 1e-10) {
    const detail::GeneralizedInverse<Wide> inverse(scalars<Wide>(dense_values(A)), A.m, threshold);
    EXPECT_EQ(inverse.rank(), rank);
    return from_dense_values(A.m, A.m, numbers(inverse.entries()));
  }

  static testing::AssertionResult agree(const HostMatrix& A, const HostMatrix& B) {
    return is_near(dense_values(A), dense_values(B), rounding);
  }

  /// Penrose's first two conditions. Projected onto the ranges of Aᴴ and A, such an inverse is the pseudo-inverse.
  static HostMatrix checked_inverse(const HostMatrix& A) {
    HostMatrix G = inverse_of(A, rank_of(A));
    const HostMatrix pseudo = pseudo_inverse(A);
    EXPECT_TRUE(agree(multiply(A, multiply(G, A)), A));
    EXPECT_TRUE(agree(multiply(G, multiply(A, G)), G));
    EXPECT_TRUE(agree(multiply(multiply(pseudo, A), multiply(G, multiply(A, pseudo))), pseudo));
    return G;
  }
};
TYPED_TEST_SUITE(GeneralizedInverses, Scalars);

TYPED_TEST(GeneralizedInverses, AreTheInversesOfRegularMatrices) {
  const HostMatrix no_diagonal = pattern(5, 5, [](int row) { return std::vector<int>{row + 2}; });
  for (const HostMatrix& A : {this->random_matrix(1, 1, 1), this->random_matrix(17, 17, 2), no_diagonal})
    EXPECT_TRUE(this->agree(this->inverse_of(A, A.m), pseudo_inverse(A))) << A.m;
}

TYPED_TEST(GeneralizedInverses, SolveEveryConsistentSystemOfASingularMatrix) {
  for (const int rank : {1, 5, 11}) {
    SCOPED_TRACE(rank);
    this->checked_inverse(multiply(this->random_matrix(12, rank, 1), this->random_matrix(rank, 12, 2)));
  }
  this->checked_inverse(triangle_of(tridiagonal(4, 0, 0, 1), Triangle::upper));
}

TYPED_TEST(GeneralizedInverses, OfSemidefiniteMatricesAreHermitian) {
  // With G = G A G, that makes them semidefinite too.
  const HostMatrix factor = this->random_matrix(14, 9, 3);
  for (const HostMatrix& A : {multiply(factor, adjoint(factor)), free_truss(3, 2).A,
                              disconnected(insulated_laplacian(3), periodic_laplacian(4))}) {
    const HostMatrix G = this->checked_inverse(A);
    EXPECT_TRUE(this->agree(adjoint(G), G));
  }
}

TYPED_TEST(GeneralizedInverses, JudgeTheRankByEigenvaluesAndNotByPivots) {
  // The least eigenvalue is the shift, and the last pivot is 64 times that.
  for (const auto& [shift, rank] : {std::pair(0.5e-6, 63), std::pair(2e-6, 64)}) {
    HostMatrix A = insulated_laplacian(8);
    for (int row = 0; row < A.m; ++row) A.entries.push_back({row, row, shift});
    this->inverse_of(A, rank, 1e-6);
  }
}

TYPED_TEST(GeneralizedInverses, OfZeroAreZero) {
  for (const int order : {0, 3})
    EXPECT_EQ(dense_values(this->inverse_of({order, order, {}}, 0)), Numbers(order * order));
}

}  // namespace
}  // namespace kola::test
