// Factorisations with fill, and triangular solves by Jacobi sweeps.
#include "support/dense_oracles.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

/// A, with stored zeros wherever the sum rule gives fill of at most this level (Saad, section 10.3.3).
HostMatrix with_fill(HostMatrix A, int level) {
  std::vector<std::vector<int>> levels(A.m, std::vector<int>(A.m, 1000));
  for (const Entry& entry : A.entries) levels[entry.row][entry.column] = levels[entry.column][entry.row] = 0;
  for (int k = 0; k < A.m; ++k)
    for (int i = k + 1; i < A.m; ++i)
      for (int j = k + 1; j < A.m && levels[i][k] <= level; ++j)
        levels[i][j] = std::min(levels[i][j], levels[i][k] + levels[k][j] + 1);
  for (int i = 0; i < A.m; ++i)
    for (int j = 0; j < A.m; ++j)
      if (levels[i][j] <= level) A.entries.push_back({i, j, 0});
  return A;
}

FactorizationOptions filling(int level, Ordering ordering = Ordering::natural, int sweeps = 0) {
  return {ordering, Precision::full, Backend::kola, 0, 0, level, sweeps};
}

int iterations_with(const HostMatrix& A, const Options& options) {
  const Solution solution = solve_by_hand(options, A, integers(A.m));
  EXPECT_TRUE(has_solved(solution.report, A, solution.x, integers(A.m)));
  return solution.report.iterations;
}

template <class Scalar>
class FilledFactors : public testing::Test {
 protected:
  static void expect_inverse(const LinearOperator<Scalar>& inverse, const HostMatrix& M) {
    const Numbers r = integers(M.m, field_of<Scalar>);
    EXPECT_TRUE(is_near(multiply(M, vmult(inverse, r)), r, 100 * epsilon_of<Scalar>));
    EXPECT_TRUE(is_near(multiply(transposed(M), Tvmult(inverse, r)), r, 100 * epsilon_of<Scalar>));
  }

  const std::vector<HostMatrix> graphs = {laplacian(7), scattered(40, 40, 2), in_blocks(laplacian(4), 3)};
};
TYPED_TEST_SUITE(FilledFactors, Scalars);

TYPED_TEST(FilledFactors, OfEachLevelAreTheTextbooks) {
  for (const HostMatrix& graph : this->graphs) {
    const HostMatrix A = dominant(graph, field_of<TypeParam>);
    const HostMatrix H = definite(graph, field_of<TypeParam>);
    for (const int level : {1, 2, 3}) {
      this->expect_inverse(PreconditionILU<TypeParam>(device_matrix<TypeParam>(A), filling(level)),
                           ilu_product(with_fill(A, level)));
      this->expect_inverse(PreconditionIC<TypeParam>(device_matrix<TypeParam>(H), filling(level)),
                           ic_product(with_fill(H, level)));
    }
  }
}

TYPED_TEST(FilledFactors, AreExactOnceNothingIsDropped) {
  const HostMatrix small = dominant(laplacian(3), field_of<TypeParam>);
  this->expect_inverse(PreconditionILU<TypeParam>(device_matrix<TypeParam>(small), filling(9, Ordering::multicolour)),
                       small);
  for (const HostMatrix& graph : this->graphs) {
    const HostMatrix A = dominant(graph, field_of<TypeParam>);
    this->expect_inverse(PreconditionILUT<TypeParam>(device_matrix<TypeParam>(A), {0, 1000}), A);
  }
}

TYPED_TEST(FilledFactors, AreSolvedExactlyByAsManySweepsAsStages) {
  for (const HostMatrix& graph : {laplacian(7), in_blocks(laplacian(4), 3), with_dense_line(laplacian(12), 143)}) {
    const HostMatrix A = dominant(graph, field_of<TypeParam>);
    this->expect_inverse(PreconditionILU<TypeParam>(device_matrix<TypeParam>(A), filling(0, Ordering::automatic, 25)),
                         ilu_product(A));
  }
}

TEST(Fill, LowersTheIterationsInEitherOrder) {
  for (const char* ordering : {"natural", "multicolour"}) {
    Options options = Options().set("solver", "cg").set("preconditioner", "ic").set("ic.ordering", ordering);
    const int without = iterations_with(laplacian(30), options);
    const int with_one = iterations_with(laplacian(30), options.set("ic.level", "1"));
    EXPECT_LT(with_one, 0.8 * without);
    EXPECT_LT(iterations_with(laplacian(30), options.set("ic.level", "4")), 0.8 * with_one);
  }
}

TEST(Fill, FollowsTheThresholdAndItsBudget) {
  Options options = Options().set("solver", "gmres").set("preconditioner", "ilut");
  const int fine = iterations_with(convection(30), options);
  const int coarse = iterations_with(convection(30), options.set("ilut.drop_tolerance", "0.02"));
  const int none = iterations_with(convection(30), options.set("ilut.fill", "0"));
  EXPECT_LT(fine, coarse);
  EXPECT_LT(coarse, none);
  EXPECT_EQ(none, iterations_with(convection(30), options.set("preconditioner", "ilu").set("ilu.ordering", "natural")));
}

TEST(Fill, ThatWouldMakeTheFactorsDenseIsRefused) {
  const auto arrow = device_matrix(definite(with_dense_line({4000, 4000, {}}, 0)));
  EXPECT_TRUE(throws<SetupError>("less fill", [&] { return PreconditionIC<double>(arrow, filling(1)); }));
}

TEST(JacobiSweeps, KeepICHermitianAndDefinite) {
  const HostMatrix A = laplacian(6);
  for (const int sweeps : {1, 2, 3}) {
    const PreconditionIC<double> ic(device_matrix(A), filling(1, Ordering::natural, sweeps));
    EXPECT_TRUE(is_hermitian_definite(matrix_of(A.m, [&](const Numbers& r) { return vmult(ic, r); }), 1e-14));
  }
}

}  // namespace
}  // namespace kola::test
