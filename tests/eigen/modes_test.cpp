#include <algorithm>

#include "support/dense_oracles.hpp"
#include "support/iteration_limits.hpp"
#include "support/meshes.hpp"
#include "support/on_device.hpp"
#include "support/staggered_grid.hpp"

namespace kola::test {
namespace {

HostMatrix identity(int size) { return diagonal_matrix(Numbers(size, 1)); }

/// Those of laplacian(side), most of which are double.
std::vector<double> eigenvalues_of_square(int side) {
  std::vector<double> all;
  const auto of_line = [side](int k) { return 2 - 2 * std::cos(M_PI * (k + 1) / (side + 1)); };
  all.reserve(static_cast<std::size_t>(side) * side);
  for (int k = 0; k < side * side; ++k) all.push_back(of_line(k % side) + of_line(k / side));
  std::sort(all.begin(), all.end());
  return all;
}

/// Checks the eigenvalues against the first that are expected, and recomputes orthogonality and the residuals.
template <class Scalar>
void expect_modes(const Eigenpairs<Scalar>& found, const HostMatrix& K, const HostMatrix& M,
                  const std::vector<double>& expected) {
  const double tolerance = std::is_same_v<Scalar, float> ? 1e-3 : 1e-6;
  ASSERT_TRUE(found.report.converged()) << found.report;
  double top = 0;
  for (std::size_t j = 0; j < found.vectors.size(); ++j) top = std::max(top, std::abs(expected[j]));
  for (std::size_t j = 0; j < found.vectors.size(); ++j) {
    const Numbers x = numbers(found.vectors[j]), inertia = multiply(M, x);
    const double size = std::abs(expected[j]) > 1e-9 * top ? std::abs(expected[j]) : top;
    EXPECT_NEAR(found.eigenvalues[j], expected[j], tolerance / 10 * size) << j;
    EXPECT_LE(norm(plus(multiply(K, x), -found.eigenvalues[j], inertia)), 1.01 * tolerance * size * norm(inertia)) << j;
    for (std::size_t i = 0; i <= j; ++i)
      EXPECT_NEAR(std::abs(dot(numbers(found.vectors[i]), inertia)), i == j ? 1 : 0, tolerance / 100) << i << ' ' << j;
  }
}

template <class Scalar = double>
Eigenpairs<Scalar> check_modes(const HostMatrix& K, const HostMatrix& M, const WantedModes& wanted,
                               const std::vector<double>& expected, const Options& options = {}) {
  Eigenpairs<Scalar> found = modes(device_matrix<Scalar>(K), device_matrix<Scalar>(M), wanted, options);
  EXPECT_EQ(found.vectors.size(), wanted.count);
  expect_modes(found, K, M, expected);
  return found;
}

template <class Scalar>
class ModesOfAnyScalar : public testing::Test {};
TYPED_TEST_SUITE(ModesOfAnyScalar, Scalars);

TYPED_TEST(ModesOfAnyScalar, OfASquareAreItsSinesWithNoneOfTheDoubleOnesMissed) {
  const auto found = modes(device_matrix<TypeParam>(laplacian(30)), {12});
  expect_modes(found, laplacian(30), identity(900), eigenvalues_of_square(30));
  EXPECT_EQ(found.report.preconditioner, "amg");
  EXPECT_LE(found.report.iterations, limit_for({17, 17}));
}

TYPED_TEST(ModesOfAnyScalar, OfHermitianMatricesAreThoseOfADenseSolve) {
  const HostMatrix K = definite(nine_point_laplacian(11), field_of<TypeParam>),
                   M = definite(laplacian(11), field_of<TypeParam>, 5);
  const std::vector<double> all = eigenvalues_of(K, M);
  check_modes<TypeParam>(K, M, {5}, all);
  check_modes<TypeParam>(K, M, {4, (all[39] + all[40]) / 2}, [&] {
    std::vector<double> nearest = all;
    const auto distance = [&](double value) { return std::abs(value - (all[39] + all[40]) / 2); };
    std::sort(nearest.begin(), nearest.end(), [&](double a, double b) { return distance(a) < distance(b); });
    std::sort(nearest.begin(), nearest.begin() + 4);
    return nearest;
  }());
}

TEST(Modes, AreFoundUnderAnyPreconditioner) {
  for (const char* name : {"none", "jacobi", "chebyshev", "ic", "ilut", "lu"})
    EXPECT_EQ(
        check_modes(laplacian(16), identity(256), {4}, eigenvalues_of_square(16), Options().set("preconditioner", name))
            .report.preconditioner,
        name);
}

TEST(Modes, OfAFreeBodyStartWithItsSixRigidOnesInAnyUnits) {
  const Model truss = free_truss(5, 3);
  const std::vector<double> plain = eigenvalues_of(truss.A, identity(truss.A.m));
  for (const auto& [stiffness, mass] : {std::pair(1.0, 1.0), std::pair(2e11, 1e-9), std::pair(1e-12, 1e6)}) {
    std::vector<double> expected = plain;
    for (double& value : expected) value *= stiffness / mass;
    const HostMatrix K = scaled(truss.A, stiffness), M = scaled(identity(truss.A.m), mass);
    auto matrix = device_matrix(K);
    matrix.set_coordinates(truss.coordinates, 3);
    for (const std::optional<double> shift : {std::optional<double>(), std::optional(0.0)})
      expect_modes(modes(matrix, device_matrix(M), {12, shift}), K, M, expected);
  }
  const Eigenpairs<double> rigid = modes(device_matrix(truss.A), {3});
  EXPECT_TRUE(rigid.report.converged()) << rigid.report;
  EXPECT_LT(std::abs(rigid.eigenvalues[2]), 1e-12);
}

TEST(Modes, BearRotationsWithoutMass) {
  const Model frame = clamped(free_frame(4));
  Numbers masses(frame.A.m);
  for (int row = 0; row < frame.A.m; ++row) masses[row] = row % 6 < 3 ? 1 + row % 5 : 0;
  const HostMatrix M = without_zeros(diagonal_matrix(masses));
  const std::vector<double> expected = eigenvalues_of(frame.A, M);
  check_modes(frame.A, M, {10}, expected);
  check_modes(frame.A, M, {10, 0.0}, expected);

  const HostMatrix few = part_of(M, [](int row, int /*column*/) { return row < 9; });
  for (const std::optional<double> shift : {std::optional<double>(), std::optional(0.0)})
    check_modes(frame.A, few, {6, shift}, eigenvalues_of(frame.A, few));
  EXPECT_TRUE(
      throws<InputError>("only 6 of the", [&] { return modes(device_matrix(frame.A), device_matrix(few), {7}); }));
}

TEST(Modes, OfDirichletRowsNeverAppear) {
  const auto is_wall = [](int row) { return row % 22 % 21 == 0 || row / 22 % 21 == 0; };
  const std::vector<double> expected = eigenvalues_of_square(20);
  for (const Dirichlet form : {Dirichlet::stored_zeros, Dirichlet::penalty, Dirichlet::columns_kept}) {
    const HostMatrix K = constrained(model_of(scaled(laplacian(22), 1e4)), is_wall, form).A;
    const HostMatrix M = constrained(model_of(identity(484)), is_wall, form).A;
    const Eigenpairs<double> found = modes(device_matrix(K), device_matrix(M), {6});
    EXPECT_TRUE(found.report.converged()) << found.report;
    for (int j = 0; j < 6; ++j) {
      EXPECT_NEAR(found.eigenvalues[j], 1e4 * expected[j], 1e-6);
      EXPECT_EQ(numbers(found.vectors[j])[5], 0.0);
    }
  }
}

TEST(Modes, MayBeAllThatThereAre) {
  for (const int side : {1, 2, 3, 7})
    for (const int count : {1, (side * side + 1) / 2, side * side})
      for (const std::optional<double> shift : {std::optional<double>(), std::optional(-1.0)})
        check_modes(laplacian(side), identity(side * side), {count, shift}, eigenvalues_of_square(side));
}

TEST(Modes, NearAShiftThatIsAnEigenvalueIncludeIt) {
  const std::vector<double> all = eigenvalues_of_square(20);
  check_modes(laplacian(20), identity(400), {20, 4.0}, std::vector<double>(20, 4));
  check_modes(laplacian(20), identity(400), {2, all[1]}, {all[1], all[2]});
}

TEST(Modes, OfACavityLeaveOutTheGradients) {
  constexpr int side = 10;
  const StaggeredGrid grid(side);
  const HostMatrix curl_curl = multiply(transposed(grid.curl), grid.curl);
  const auto is_tangential = [&](int edge) {
    const auto on_face = [&](int end, int axis) {
      return std::fmod(grid.points[3 * grid.gradient.entries[2 * edge + end].column + axis], side - 1) == 0;
    };
    return (on_face(0, 0) && on_face(1, 0)) || (on_face(0, 1) && on_face(1, 1)) || (on_face(0, 2) && on_face(1, 2));
  };
  for (const bool has_conducting_walls : {true, false}) {
    auto K = device_matrix(
        has_conducting_walls ? constrained(model_of(curl_curl), is_tangential, Dirichlet::stored_zeros).A : curl_curl);
    K.set_gradient(device_matrix(grid.gradient), grid.points, 3);
    // With natural walls, the waves are those of the cells' faces.
    const double wave = 2 - 2 * std::cos(M_PI / (has_conducting_walls ? side - 1 : side));
    for (const std::optional<double> shift : {std::optional<double>(), std::optional(wave / 2)}) {
      const Eigenpairs<double> found = modes(K, {5, shift});
      EXPECT_TRUE(found.report.converged()) << found.report;
      for (int j = 0; j < 5; ++j)
        EXPECT_NEAR(found.eigenvalues[j], (j < 3 ? 2 : 3) * wave, 1e-9) << has_conducting_walls;
    }
  }
}

TEST(Modes, ThatAreNotReachedSayWhy) {
  const auto K = device_matrix(laplacian(30));
  const Eigenpairs<double> early = modes(K, {4}, Options().set("max_iterations", "2"));
  EXPECT_EQ(early.report.status, Status::iteration_limit);
  const Numbers x = numbers(early.vectors[3]);
  EXPECT_NEAR(norm(plus(multiply(laplacian(30), x), -early.eigenvalues[3], x)) / early.eigenvalues[3],
              early.residuals[3], 1e-10);
  EXPECT_EQ(modes(K, {4}, Options().set("rtol", "1e-17")).report.cause, Cause::rounding);
}

TEST(Modes, AreRefusedWithTheCause) {
  const auto K = device_matrix(laplacian(10));
  const auto refuses = [](const char* cause, const HostMatrix& stiffness, const HostMatrix& mass, int count = 3) {
    return throws<InputError>(cause, [&] { return modes(device_matrix(stiffness), device_matrix(mass), {count}); });
  };
  EXPECT_TRUE(refuses("symmetric stiffness matrix", convection(10), identity(100)));
  EXPECT_TRUE(refuses("symmetric mass matrix", laplacian(10), convection(10)));
  EXPECT_TRUE(refuses("diagonal is negative", laplacian(10), scaled(identity(100), -1)));
  EXPECT_TRUE(refuses("negative mass", laplacian(10), tridiagonal(100, 0.6, 1, 0.6)));
  EXPECT_TRUE(refuses("negative eigenvalue", waves(10), identity(100)));
  EXPECT_TRUE(refuses("101 modes are wanted", laplacian(10), identity(100), 101));
  EXPECT_TRUE(throws<UsageError>("1 or more", [&] { return modes(K, {0}); }));
  EXPECT_TRUE(throws<UsageError>("same size", [&] { return modes(K, device_matrix(identity(99)), {1}); }));
  EXPECT_TRUE(throws<OptionError>("direct solve", [&] {
    return modes(K, {1, 2.0}, Options().set("preconditioner", "amg"));
  }));
}

}  // namespace
}  // namespace kola::test
