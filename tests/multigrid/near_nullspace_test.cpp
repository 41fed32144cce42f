// What a matrix can be told for multigrid: coordinates, vectors and the size of its nodes.
#include "operator/matrix.hpp"
#include "support/dense_oracles.hpp"
#include "support/multigrid.hpp"

namespace kola::test {
namespace {

/// The vectors that the matrix holds, as columns.
HostMatrix modes_held_by(const SparseMatrix<double>& matrix) {
  const auto& modes = *matrix.storage()->hints().near_nullspace;
  return from_dense_values(static_cast<int>(matrix.m()), modes.count,
                           numbers(detail::download(matrix.context(), modes.values.data(), modes.values.size())));
}

/// Vector k of `count` is column k of `modes`, or past those, a sum of two of them.
std::vector<Vector<double>> combinations_of(const HostMatrix& modes, int count) {
  std::vector<Vector<double>> vectors;
  for (int k = 0; k < count; ++k) {
    Numbers weights(modes.n);
    weights[k % modes.n] = 1;
    if (k >= modes.n) weights[(k + 1) % modes.n] += 2;
    vectors.push_back(device_vector(multiply(modes, weights)));
  }
  return vectors;
}

Numbers one_cycle_of(const SparseMatrix<double>& matrix) {
  return vmult(PreconditionAMG<double>(matrix), integers(static_cast<int>(matrix.m())));
}

TEST(RigidBodyModes, SpanTheNullSpaceOfAFreeSolid) {
  for (const Model& solid : {free_truss(4, 2), free_truss(3, 3), free_frame(2)}) {
    SCOPED_TRACE(testing::Message() << solid.node_size << " unknowns a node");
    const HostMatrix modes = modes_held_by(model_matrix(solid));
    EXPECT_EQ(modes.n, solid.dimension == 2 ? 3 : 6);
    EXPECT_EQ(rank_of(modes), solid.A.m - rank_of(solid.A));
    EXPECT_LE(norm(dense_values(multiply(solid.A, modes))),
              epsilon_of<double> * largest_row_sum(solid.A) * norm(dense_values(modes)));
  }
}

TEST(RigidBodyModes, KeepTheIterationsOfEveryKindOfSolidLow) {
  for (const Model& solid : {free_truss(30, 2), free_truss(7, 3), free_frame(7)}) {
    SCOPED_TRACE(testing::Message() << solid.node_size << " unknowns a node");
    EXPECT_LE(iterations_for(clamped(solid)), limit_for({8, 10}));
    EXPECT_LE(iterations_for(solid), limit_for({8, 11}));  // singular, and consistent
  }
}

class SolidHints : public testing::Test {
 protected:
  const Model solid = clamped(free_truss(7, 3));
  SparseMatrix<double> matrix = model_matrix(solid);
};

TEST_F(SolidHints, CoordinatesForEachRowEqualThoseForEachNode) {
  const Numbers expected = one_cycle_of(matrix);
  matrix.set_coordinates(device_view(coordinates_of_rows(solid), 1), 3);
  EXPECT_EQ(one_cycle_of(matrix), expected);
}

TEST_F(SolidHints, CoordinatesMayLieFarFromTheOriginAndHaveAnyUnit) {
  for (const char* precision : {"double", "float"}) {
    const Options options = multigrid_with("cg").set("amg.precision", precision);
    const int expected = iterations_for(solid, options);
    for (const auto& [origin, unit] : {std::pair(1e9, 1.0), {0.0, 1e-12}, {-1e15, 1e12}}) {
      std::vector<double> moved = solid.coordinates;
      for (double& coordinate : moved) coordinate = origin + unit * coordinate;
      matrix.set_coordinates(moved, 3);
      EXPECT_NEAR(iterations_with(matrix, solid, options), expected, 1) << origin << ", " << unit << ", " << precision;
    }
  }
}

TEST_F(SolidHints, CoordinatesThatAllCoincideDoNoHarm) {
  matrix.set_coordinates(std::vector<double>(solid.coordinates.size(), 5), 3);
  EXPECT_LE(iterations_with(matrix, solid), iterations_with(device_matrix(solid.A), solid) + 1);
}

TEST_F(SolidHints, RestoreTheNodesOfAMatrixWithoutItsZeros) {
  auto sparser = device_matrix(without_zeros(solid.A));
  ASSERT_EQ(sparser.block_size(), 1);
  const Options in_threes = multigrid_with("cg").set("amg.block_size", "3");
  EXPECT_NEAR(iterations_with(sparser, solid, in_threes), iterations_with(device_matrix(solid.A), solid), 1);

  const int expected = iterations_with(matrix, solid);
  sparser.set_coordinates(solid.coordinates, 3);
  EXPECT_NEAR(iterations_with(sparser, solid), expected, 1);
  sparser.set_near_nullspace(combinations_of(modes_held_by(matrix), 6));
  EXPECT_LE(iterations_with(sparser, solid, in_threes), limit_for({8, 10}));
}

TEST_F(SolidHints, CoordinatesForEachRowRestoreTheNodesToo) {
  auto sparser = device_matrix(without_zeros(solid.A));
  sparser.set_coordinates(coordinates_of_rows(solid), 3);
  for (const char* size : {"auto", "3"})
    EXPECT_NEAR(iterations_with(sparser, solid, multigrid_with("cg").set("amg.block_size", size)),
                iterations_with(matrix, solid), 1)
        << size;
}

TEST_F(SolidHints, AnyNumberOfVectorsWorksEvenIfDependent) {
  const HostMatrix modes = modes_held_by(matrix);
  for (int count = 1; count <= 12; ++count) {
    SCOPED_TRACE(count);
    matrix.set_near_nullspace(combinations_of(modes, count));
    const Options options = multigrid_with("cg").set("amg.precision", count % 2 == 0 ? "float" : "double");
    const int iterations = iterations_with(matrix, solid, options);
    if (count < 6) {
      EXPECT_LE(iterations, limit_for({24, 22}));
    } else {
      EXPECT_LE(iterations, limit_for({8, 10}));
    }
  }
}

TEST_F(SolidHints, ReplaceOneAnotherAndLastUntilClearedOrReinit) {
  const Numbers with_modes = one_cycle_of(matrix);
  const Numbers plain = one_cycle_of(device_matrix(solid.A));
  EXPECT_NE(with_modes, plain);
  matrix.update_values(values_of(solid.A));
  EXPECT_EQ(one_cycle_of(SparseMatrix<double>(matrix)), with_modes);
  matrix.set_near_nullspace({});
  EXPECT_EQ(one_cycle_of(matrix), plain);
  matrix.set_near_nullspace({device_vector(Numbers(solid.A.m, 1))});
  matrix.set_coordinates(solid.coordinates, 3);
  EXPECT_EQ(one_cycle_of(matrix), with_modes);
  reinit_matrix(matrix, solid.A);
  EXPECT_EQ(one_cycle_of(matrix), plain);
}

TEST_F(SolidHints, BadCoordinatesAreRefusedAndChangeNothing) {
  const Numbers before = one_cycle_of(matrix);
  const std::size_t rows = solid.A.m;
  for (const std::size_t count : {std::size_t{0}, rows - 3, rows + 1, 6 * rows, 3 * rows / 9})
    EXPECT_TRUE(throws<InputError>("for 882 rows", [&] { matrix.set_coordinates(std::vector<double>(count), 3); }))
        << count;
  for (const int dimension : {-1, 0, 4})
    EXPECT_TRUE(throws<UsageError>("1, 2 or 3", [&] { matrix.set_coordinates(solid.coordinates, dimension); }));
  for (const double bad : {not_a_number, infinity}) {
    std::vector<double> spoilt = solid.coordinates;
    spoilt[3 * 17 + 2] = bad;
    EXPECT_TRUE(throws<InputError>("node 17", [&] { matrix.set_coordinates(spoilt, 3); }));
  }
  EXPECT_EQ(one_cycle_of(matrix), before);
  EXPECT_TRUE(throws<UsageError>("square", [] { device_matrix(scattered(2, 3, 1)).set_coordinates({0.0, 1.0}, 1); }));
}

TEST_F(SolidHints, BadVectorsAreRefusedAndChangeNothing) {
  const Numbers before = one_cycle_of(matrix);
  Numbers spoilt(solid.A.m, 1);
  const Vector<double> ones = device_vector(spoilt);
  spoilt[17] = not_a_number;
  EXPECT_TRUE(throws<UsageError>("12", [&] { matrix.set_near_nullspace(std::vector<Vector<double>>(13, ones)); }));
  EXPECT_TRUE(throws<UsageError>("vector 2 of 2", [&] { matrix.set_near_nullspace({ones, Vector<double>(5)}); }));
  EXPECT_TRUE(throws<InputError>("17", [&] { matrix.set_near_nullspace({ones, device_vector(spoilt)}); }));
  EXPECT_EQ(one_cycle_of(matrix), before);
  EXPECT_TRUE(throws<UsageError>("square", [] { device_matrix(scattered(2, 3, 1)).set_near_nullspace({}); }));
}

TEST(NearNullspaces, MayHaveMoreVectorsThanAnAggregateHasRows) {
  const Model chain = model_of(tridiagonal(400, -1, 2, -1));
  auto matrix = model_matrix(chain);
  std::vector<Vector<double>> vectors = {device_vector(Numbers(400, 1)), device_vector(Numbers(400))};
  for (unsigned seed = 1; seed <= 10; ++seed) {
    vectors.push_back(device_vector(integers(400, Field::real, seed)));
    if (seed % 3 != 1) continue;
    matrix.set_near_nullspace(vectors);
    EXPECT_LE(iterations_with(matrix, chain), limit_for({8, 11})) << vectors.size() << " vectors";
  }
}

template <class Scalar>
class GaugedLaplacians : public testing::Test {};
TYPED_TEST_SUITE(GaugedLaplacians, Scalars);

TYPED_TEST(GaugedLaplacians, NeedTheirGaugeForANearNullspace) {
  // U A Uᴴ nearly annihilates U 1, for a diagonal U of signs or of quarter turns.
  const Numbers turns = {1, -1, {0, 1}, {0, -1}};
  Numbers gauge = integers(1024);
  for (Number& value : gauge) value = turns[static_cast<int>(value.real() + 4) % (is_complex<TypeParam> ? 4 : 2)];
  const HostMatrix U = diagonal_matrix(gauge);
  const Model model = model_of(multiply(U, multiply(laplacian(32), adjoint(U))), field_of<TypeParam>);
  auto matrix = model_matrix<TypeParam>(model);
  const int without = iterations_with(matrix, model);
  matrix.set_near_nullspace({device_vector<TypeParam>(gauge)});
  const int with = iterations_with(matrix, model);
  EXPECT_LE(with, limit_for({10, 11}));
  EXPECT_LT(with, without);
}

}  // namespace
}  // namespace kola::test
