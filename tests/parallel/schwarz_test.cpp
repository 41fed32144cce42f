// IC and ILU across ranks: block Jacobi without overlap, additive Schwarz with it.
#include "parallel/sharing.hpp"

namespace kola::test {
namespace {

bool is_ic(const Options& options) { return options.preconditioner == PreconditionerKind::ic; }

/// For matrices that are well conditioned.
double rounding_of(const Options& options) {
  return 100 * (options.ic.precision == Precision::single ? epsilon_of<float> : epsilon_of<double>);
}

Options with_overlap(Options options, int overlap) {
  options.ic.overlap = options.ilu.overlap = overlap;
  options.solver = is_ic(options) ? SolverKind::cg : SolverKind::gmres;
  return options;
}

HostMatrix factorizable(const Options& options, const HostMatrix& shape, Field field = Field::real, unsigned seed = 1) {
  return is_ic(options) ? definite(shape, field, seed) : dominant(shape, field, seed);
}

Numbers conjugated(Numbers x) {
  for (Number& value : x) value = std::conj(value);
  return x;
}

template <class Scalar>
class SharedFactors : public testing::Test {};
TYPED_TEST_SUITE(SharedFactors, RealAndComplex);

TYPED_TEST(SharedFactors, WithoutOverlapAreTheTextbooksOfTheDiagonalBlocks) {
  const Numbers r = integers(25, field_of<TypeParam>);
  for (const Recipe& recipe : factorizations()) {
    const Options& options = recipe.options;
    if (options.ic.ordering != Ordering::natural) continue;
    SCOPED_TRACE(recipe);
    const HostMatrix A = factorizable(options, nine_point_laplacian(5), field_of<TypeParam>);
    for_each_sharing([&](const Sharing& sharing) {
      const HostMatrix blocks = part_of(A, [&](int i, int j) { return sharing.owner(i, 25) == sharing.owner(j, 25); });
      const HostMatrix M = is_ic(options) ? ic_product(blocks) : ilu_product(blocks);
      const auto inverse = make_preconditioner(options, shared_matrix<TypeParam>(sharing, A));
      EXPECT_TRUE(is_near(multiply(M, shared_vmult(inverse, r)), r, rounding_of(options)));
      EXPECT_TRUE(is_near(multiply(transposed(M), shared_Tvmult(inverse, r)), r, rounding_of(options)));
    });
  }
}

TYPED_TEST(SharedFactors, WithOverlapHaveATrueTransposeAndKeepICHermitian) {
  const Numbers x = integers(30, field_of<TypeParam>, 2);
  const Numbers y = integers(30, field_of<TypeParam>, 3);
  for (const Recipe& recipe : factorizations()) {
    SCOPED_TRACE(recipe);
    const HostMatrix A = factorizable(recipe.options, scattered(30, 30, 2), field_of<TypeParam>);
    for_each_sharing([&](const Sharing& sharing) {
      const Options options = with_overlap(recipe.options, 2);
      const auto inverse = make_preconditioner(options, shared_matrix<TypeParam>(sharing, A));
      const Numbers Mx = shared_vmult(inverse, x);
      const Numbers adjoint_times_y = conjugated(shared_Tvmult(inverse, conjugated(y)));
      EXPECT_LE(std::abs(dot(Mx, y) - dot(x, adjoint_times_y)), rounding_of(options) * norm(Mx) * norm(y));
      EXPECT_TRUE(!is_ic(options) || is_near(shared_vmult(inverse, y), adjoint_times_y, rounding_of(options)));
    });
  }
}

class Schwarz : public testing::TestWithParam<Recipe> {
 protected:
  const Options options = GetParam().options;
};
INSTANTIATE_TEST_SUITE_P(Each, Schwarz, testing::ValuesIn(factorizations()), testing::PrintToStringParamName());

TEST_P(Schwarz, SolvesACliqueInOneIteration) {
  // One layer is the whole matrix, and no order drops any fill.
  const HostMatrix A = factorizable(options, in_blocks(diagonal_matrix({1}), 13));
  Options overlapping = with_overlap(options, 1);
  overlapping.control.rtol = rounding_of(options);
  for_each_sharing([&](const Sharing& sharing) {
    const auto [report, x] = shared_solve(shared_matrix(sharing, A), integers(A.m), overlapping);
    EXPECT_TRUE(has_solved(report, A, x, integers(A.m), rounding_of(options)));
    EXPECT_EQ(report.iterations, 1);
  });
}

TEST_P(Schwarz, TakesFewerIterationsThanBlockJacobi) {
  if (rank_count() == 1) GTEST_SKIP() << "one rank has no neighbour to overlap";
  const HostMatrix A = nine_point_laplacian(16);
  const Numbers b = integers(A.m);
  const auto matrix = shared_matrix(even_sharing(), A);
  const auto [report, x] = shared_solve(matrix, b, with_overlap(options, 2));
  EXPECT_TRUE(has_solved(report, A, x, b));
  EXPECT_LT(report.iterations, shared_solve(matrix, b, with_overlap(options, 0)).report.iterations);
}

TEST_P(Schwarz, RefreshedEqualsAFreshSetup) {
  const HostMatrix A = factorizable(options, nine_point_laplacian(5));
  const HostMatrix B = factorizable(options, nine_point_laplacian(5), Field::real, 2);
  const Numbers r = integers(A.m);
  for_each_sharing([&](const Sharing& sharing) {
    for (const int overlap : {0, 1}) {
      const Options chosen = with_overlap(options, overlap);
      auto matrix = shared_matrix(sharing, A);
      auto kept = is_ic(chosen) ? Preconditioner<double>(PreconditionIC<double>(matrix, chosen.ic))
                                : Preconditioner<double>(PreconditionILU<double>(matrix, chosen.ilu));
      matrix.update_values(scalars(own_rows(sharing, B).values));
      kept.refresh();
      const auto fresh = make_preconditioner(chosen, shared_matrix(sharing, B));
      EXPECT_TRUE(is_near(shared_vmult(kept, r), shared_vmult(fresh, r), GetParam().repeatability())) << overlap;
    }
  });
}

}  // namespace
}  // namespace kola::test
