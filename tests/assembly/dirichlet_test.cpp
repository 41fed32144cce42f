#include "support/on_device.hpp"

namespace kola::test {
namespace {

/// Five unit springs in a row.
Assembler<double> free_chain() {
  Assembler<double> chain(Partition(6), {0, 1, 1, 2, 2, 3, 3, 4, 4, 5}, 2);
  chain.assemble({1, -1, -1, 1, 1, -1, -1, 1, 1, -1, -1, 1, 1, -1, -1, 1, 1, -1, -1, 1});
  return chain;
}

template <class Scalar>
Vector<Scalar> solve_with_conditions(const SparseMatrix<Scalar>& A, Vector<Scalar> load,
                                     const DirichletConditions<Scalar>& conditions) {
  Vector<Scalar> x(A.domain());
  conditions.apply(load);
  EXPECT_TRUE(solve(A, x, load).converged());
  conditions.distribute(x);
  return x;
}

TEST(FixedValues, StretchAChainEvenlyAndChangeWithoutTheMatrix) {
  Assembler<double> chain = free_chain();
  DirichletConditions<double> ends(Partition(6), {5, 0});
  ends.apply(chain.matrix());
  EXPECT_TRUE(chain.matrix().is_symmetric());
  const Vector<double> no_load(6);
  for (const double strain : {1.0, -2.0}) {
    ends.set_values({3 + 5 * strain, 3});
    const Vector<double> x = solve_with_conditions(chain.matrix(), no_load, ends);
    EXPECT_TRUE(is_near(numbers(x), plus(Numbers(6, 3), strain, {0, 1, 2, 3, 4, 5}), 1e-8));
    EXPECT_TRUE(is_near(numbers(ends.reactions(x, no_load)), {-strain, 0, 0, 0, 0, strain}, 1e-7));
  }
}

TEST(FixedValues, HaveReactionsThatBalanceTheLoad) {
  Assembler<double> chain = free_chain();
  auto wall = DirichletConditions<double>::from_mask(Partition(6), {0, 0, 7, 0, 0, 0});
  wall.apply(chain.matrix());
  const Vector<double> load = {1, 2, 3, 4, 5, 6};
  const Vector<double> x = solve_with_conditions(chain.matrix(), load, wall);
  EXPECT_TRUE(is_near(numbers(wall.reactions(x, load)), {0, 0, -21, 0, 0, 0}, 1e-7));
}

template <class Scalar>
class FixedValuesOfAnyScalar : public testing::Test {};
TYPED_TEST_SUITE(FixedValuesOfAnyScalar, Scalars);

TYPED_TEST(FixedValuesOfAnyScalar, KeepTheSolutionThroughReassemblyAndRepeatedCalls) {
  const Field field = field_of<TypeParam>;
  const Numbers x = integers(36, field);
  const std::vector<int> fixed = {0, 7, 8, 35, 7};
  DirichletConditions<TypeParam> conditions(Partition(36), fixed);
  conditions.set_values(scalars<TypeParam>({x[0], 99, x[8], x[35], x[7]}));
  auto matrix = device_matrix<TypeParam>(convection(6));
  for (const unsigned seed : {1U, 2U}) {
    const HostMatrix A = with_integers(convection(6), field, seed);
    matrix.update_values(values_of<TypeParam>(A));
    conditions.apply(matrix);
    conditions.apply(matrix);
    Numbers load = multiply(A, x);
    Numbers forces(36);
    for (const int row : {0, 7, 8, 35}) forces[row] = std::exchange(load[row], 1) - 1.0;
    auto b = device_vector<TypeParam>(load);
    EXPECT_EQ(numbers(conditions.reactions(device_vector<TypeParam>(x), b)), forces);
    conditions.apply(b);
    EXPECT_EQ(numbers(b), vmult(matrix, x));
  }
}

TEST(FixedValues, ReplaceAZeroDiagonalAndSurviveAWrappedTriangle) {
  const auto values = device_view<double>({0, 3, 5});
  auto matrix = SparseMatrix<double>::wrap(2, 2, device_view<Offset>({0, 2, 3}), device_view<Index>({0, 1, 1}), values,
                                           Triangle::upper);
  DirichletConditions<double> first(Partition(2), {0});
  first.apply(matrix);
  EXPECT_EQ(vmult(matrix, {2, 1}), Numbers({2, 5}));
  EXPECT_EQ(numbers(first.reactions({2, 1}, {0, 0})), Numbers({3, 0}));
  EXPECT_EQ(host_copy(values), std::vector<double>({0, 3, 5}));
}

TEST(FixedValues, NameWhatIsWrong) {
  const Partition two(2);
  EXPECT_TRUE(throws<InputError>("unknown 2 cannot", [&] { return DirichletConditions<double>(two, {0, 2}); }));
  EXPECT_TRUE(throws<InputError>("has 3 items", [&] {
    return DirichletConditions<double>::from_mask(two, {0, 1, 0});
  }));
  DirichletConditions<double> last(two, {1});
  EXPECT_TRUE(throws<InputError>("2 values", [&] { last.set_values({1, 2}); }));
  EXPECT_TRUE(throws<InputError>("Dirichlet values", [&] { last.set_values({not_a_number}); }));
  Vector<double> b(2);
  EXPECT_TRUE(throws<UsageError>("apply(A) first", [&] { last.apply(b); }));
  auto hollow = device_matrix({2, 2, {{0, 0, 1}, {0, 1, 1}, {1, 0, 1}}});
  EXPECT_TRUE(throws<InputError>("row 1 is fixed", [&] { last.apply(hollow); }));
  EXPECT_EQ(vmult(hollow, {1, 1}), Numbers({2, 1}));
  auto larger = device_matrix(laplacian(2));
  EXPECT_TRUE(throws<UsageError>("4 by 4", [&] { last.apply(larger); }));
}

}  // namespace
}  // namespace kola::test
