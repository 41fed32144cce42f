#include "support/constraints.hpp"

#include "assembly/chains.hpp"
#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

template <class Scalar = double>
AffineConstraints<Scalar> device_constraints(const ConstraintList& list, int size) {
  AffineConstraints<Scalar> constraints(Partition(size), list.constrained, list.offsets, list.masters,
                                        scalars<Scalar>(list.weights));
  constraints.set_inhomogeneities(scalars<Scalar>(list.inhomogeneities));
  return constraints;
}

template <class Scalar>
class Condensing : public testing::Test {};
TYPED_TEST_SUITE(Condensing, Scalars);

TYPED_TEST(Condensing, EqualsTheProductsOfItsDefinition) {
  const Field field = field_of<TypeParam>;
  const ConstraintList list = mixed_constraints(field);
  auto constraints = device_constraints<TypeParam>(list, 36);
  auto matrix = device_matrix<TypeParam>(laplacian(6));
  const Numbers x = integers(36, field);
  for (const unsigned seed : {1U, 2U}) {
    const HostMatrix A = dominant(laplacian(6), field, seed);
    matrix.update_values(values_of<TypeParam>(A));
    EXPECT_EQ(vmult(constraints.condensed(matrix), x), multiply(list.condensed(A), x));
    auto b = device_vector<TypeParam>(x);
    constraints.condense(b);
    EXPECT_EQ(numbers(b), list.condensed(A, x));
  }
  auto solution = device_vector<TypeParam>(x);
  constraints.distribute(solution);
  EXPECT_EQ(numbers(solution), list.distributed(x));
}

TEST(Constraints, GiveTheConstrainedMinimumThroughChangesOfValues) {
  const ConstraintList list = mixed_constraints();
  auto constraints = device_constraints(list, 36);
  auto matrix = device_matrix(laplacian(6));
  EXPECT_TRUE(constraints.condensed(matrix).is_symmetric());
  Solver<double> solver(constraints.condensed(matrix), Options().set("rtol", "1e-12"));
  for (const HostMatrix& A : {laplacian(6), definite(laplacian(6))}) {
    matrix.update_values(values_of(A));
    constraints.condensed(matrix);
    const Numbers expected = list.distributed(integers(36));
    Vector<double> b = device_vector(multiply(A, expected));
    constraints.condense(b);
    Vector<double> x(36);
    EXPECT_TRUE(solver.solve(x, b).converged());
    constraints.distribute(x);
    EXPECT_TRUE(is_near(numbers(x), expected, 1e-10));
  }
}

TEST(Constraints, TieAChainIntoARing) {
  HostMatrix chain = tridiagonal(6, -1, 2, -1);
  for (const int end : {0, 5}) chain.entries.push_back({end, end, -1});
  auto ties = AffineConstraints<double>::ties(Partition(6), {5}, {0});
  EXPECT_EQ(vmult(ties.condensed(device_matrix(chain)), {1, 0, 0, 0, 0, 0}), (Numbers{2, -1, 0, 0, -1, 0}));
  auto ones = device_vector(Numbers(6, 1));
  ties.set_zero(ones);
  EXPECT_EQ(vmult(ties.condensed(device_matrix(chain)), numbers(ones)), Numbers(6));
}

TEST(Constraints, AcceptTwoWaysToTheSameCornerAndNoneAtAll) {
  auto corners = AffineConstraints<double>::ties(Partition(4), {1, 2, 3, 3}, {0, 0, 1, 2});
  auto x = device_vector({5, 0, 0, 0});
  corners.distribute(x);
  EXPECT_EQ(numbers(x), Numbers(4, 5));
  auto none = device_constraints({}, 9);
  EXPECT_EQ(vmult(none.condensed(device_matrix(laplacian(3))), integers(9)), multiply(laplacian(3), integers(9)));
}

TEST(Constraints, ResolveLongChainsOfAveragesInAnyNumbering) {
  constexpr int size = 50'000;
  for (const std::vector<int>& numbering : chain_numberings(size)) {
    const ConstraintList list = averaging_chain(numbering);
    const Numbers expected = averaging_solution(numbering);
    auto x = device_vector(free_part(expected, list));
    device_constraints(list, size).distribute(x);
    EXPECT_TRUE(is_near(numbers(x), expected, 1e-11));
  }
}

TEST(Constraints, ResolveAMillionTiesInARow) {
  constexpr int size = 1'000'001;
  std::vector<int> constrained(size - 1), masters(size - 1);
  std::iota(constrained.begin(), constrained.end(), 0);
  std::iota(masters.begin(), masters.end(), 1);
  Numbers last(size);
  last.back() = 7;
  auto x = device_vector(last);
  AffineConstraints<double>::ties(Partition(size), constrained, masters).distribute(x);
  EXPECT_TRUE(numbers(x) == Numbers(size, 7));
}

TEST(Constraints, ResolveDiamondsWithoutFollowingEveryPath) {
  constexpr int size = 30'001;
  ConstraintList list;
  Numbers expected(size);
  for (int top = size - 4; top >= 0; top -= 3) {
    list.add(top, {{top + 1, 0.5}, {top + 2, -0.5}});
    list.add(top + 1, {{top + 3, 3}}, 2);
    list.add(top + 2, {{top + 3, 1}});
    expected[top] = expected[top + 3] + 1.0;
    expected[top + 1] = 3.0 * expected[top + 3] + 2.0;
    expected[top + 2] = expected[top + 3];
  }
  Vector<double> x(size);
  device_constraints(list, size).distribute(x);
  EXPECT_TRUE(numbers(x) == expected);
}

TEST(Constraints, NameAnUnknownOfTheCycleThatALongChainLeadsInto) {
  constexpr int size = 20'000;
  ConstraintList list = averaging_chain(chain_numberings(size).front());
  list.add(size - 1, {{size - 1, 0.5}});
  EXPECT_TRUE(throws<InputError>("unknown 19999 lies in a cycle", [&] { return device_constraints(list, size); }));
}

TEST(Constraints, KeepNodeBlocksAndRigidBodyModesForMultigrid) {
  const Model model = clamped(free_truss(8, 3));
  auto matrix = device_matrix(model.A);
  matrix.set_coordinates(model.coordinates, 3);
  auto ties = AffineConstraints<double>::ties(matrix.range(), {300, 301, 302}, {303, 304, 305});
  const SparseMatrix<double>& condensed = ties.condensed(matrix);
  EXPECT_EQ(condensed.block_size(), 3);
  Vector<double> x(matrix.domain());
  const Report plain = solve(matrix, x, device_vector(model.b));
  x = 0;
  const Report tied = solve(condensed, x, device_vector(model.b));
  EXPECT_EQ(tied.preconditioner, "amg");
  EXPECT_LE(tied.iterations, plain.iterations + 5);
}

TEST(Constraints, RefuseCyclesContradictionsAndNumbersOutOfRange) {
  using Ties = AffineConstraints<double>;
  EXPECT_TRUE(throws<InputError>("cycle", [] { return Ties::ties(Partition(4), {0, 1, 2}, {1, 2, 0}); }));
  EXPECT_TRUE(throws<InputError>("unknown 3", [] { return Ties::ties(Partition(4), {3, 3}, {0, 1}); }));
  EXPECT_TRUE(throws<InputError>("4", [] { return Ties::ties(Partition(4), {3}, {4}); }));
  EXPECT_THROW(Ties(Partition(4), {3}, {0, 1}, {0}, {infinity}), InputError);
  Vector<double> b(4);
  EXPECT_THROW(Ties::ties(Partition(4), {3}, {0}).condense(b), UsageError);
}

}  // namespace
}  // namespace kola::test
