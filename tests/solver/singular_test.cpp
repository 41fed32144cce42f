// Systems without a solution: how soon they are recognised, what the report calls them, and what x they get.
#include "support/dense_oracles.hpp"
#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

struct Finding : Solution {
  Numbers motion;
};

Finding expect_singular(const Model& model, const char* words, const Options& options = {}) {
  auto A = device_matrix(model.A);
  if (!model.coordinates.empty()) A.set_coordinates(model.coordinates, model.dimension);
  Solver<double> solver(A, options);
  Vector<double> x(model.A.m);
  Finding found{{solver.solve(x, device_vector(model.b)), numbers(x)}, {}};
  EXPECT_STREQ(to_string(found.report.cause), "singular") << found.report;
  EXPECT_TRUE(is_truthful(found.report, model.A, found.x, model.b));
  EXPECT_TRUE(mentions(found.report, words));
  EXPECT_FALSE(mentions(found.report, "went on"));
  if (solver.free_motion() == nullptr) return found;
  found.motion = numbers(*solver.free_motion());
  EXPECT_EQ(found.motion.at(found.report.free_row.value_or(-1)), 1.0);
  EXPECT_LE(norm(multiply(model.A, found.motion)), 1e-7 * largest_row_sum(model.A) * norm(found.motion));
  return found;
}

/// Held by unit rows, and pushed at its last node.
Model pushed(const Model& model, const RowSet& fixed, int axis) {
  Model held = constrained(model, fixed, Dirichlet::columns_kept);
  held.b = Numbers(held.A.m);
  held.b[held.A.m - held.node_size + axis] = 1;
  return held;
}

TEST(SingularSystems, OfThreeRowsAreNotSolvedByRounding) {
  const HostMatrix springs = from_dense_values(3, 3, {0.3, -0.3, 0, -0.3, 1, -0.7, 0, -0.7, 0.7});
  const HostMatrix dependent = from_dense_values(3, 3, {-0.2, 0, -0.2, 0, -0.1, 0, -0.4, 0, -0.4});
  for (const char* method : {"auto", "gmres", "bicgstab", "direct"}) {
    const Options options = Options().set("solver", method);
    EXPECT_EQ(expect_singular({springs, {1, 0, 0}, {}}, "not sum to zero", options).motion, Numbers(3, 1));
    EXPECT_TRUE(is_near(expect_singular({dependent, {0, 1, -1}, {}}, "singular", options).motion, {1, 0, -1}, 1e-7));
  }
}

TEST(SingularSystems, WithAForgottenBoundaryGetTheirLeastSquaresSolution) {
  const HostMatrix A = insulated_laplacian(40);
  const Numbers ones(A.m, 1);
  const Numbers exact = plus(integers(A.m), -dot(integers(A.m), ones) / 1600.0, ones);
  for (const double offset : {1.0, 1e-3, 1e-6}) {
    const auto found = expect_singular({A, plus(multiply(A, exact), offset, ones), {}}, "b does not sum to zero.");
    EXPECT_EQ(found.motion, ones);
    EXPECT_NEAR(found.report.residual, 40 * offset, 0.1 * offset);
    EXPECT_TRUE(is_near(found.x, exact, offset));
  }
}

TEST(SingularSystems, TakeAtMostThreeTimesTheWorkOfTheirSolvableTwins) {
  for (const Model& model : {model_of(insulated_laplacian(60)), free_truss(30, 2)})
    for (const char* kind : {"jacobi", "ic", "amg"}) {
      const auto A = device_matrix(model.A);
      const auto inner = make_preconditioner(Options().set("preconditioner", kind), A);
      int applications = 0;
      const LinearOperator<double> counted(A.m(), [&](Vector<double>& z, const Vector<double>& r) {
        ++applications;
        inner.vmult(z, r);
      });
      const auto work_for = [&](double offset, Cause expected) {
        Vector<double> x(A.m());
        const Numbers b = plus(model.b, offset, Numbers(model.A.m, 1));
        EXPECT_EQ(SolverCG<double>().solve(A, x, device_vector(b), counted).cause, expected) << kind << ' ' << offset;
        return std::exchange(applications, 0);
      };
      const int twin = work_for(0, Cause::none);
      for (const double offset : {1.0, 1e-3, 1e-6})
        EXPECT_LE(work_for(offset, Cause::singular), 3 * twin) << kind << ' ' << offset;
    }
}

TEST(SingularSystems, AreNotHiddenByAStiffPartUnderAHeavyLoad) {
  const HostMatrix springs = from_dense_values(3, 3, {0.3, -0.3, 0, -0.3, 1, -0.7, 0, -0.7, 0.7});
  HostMatrix steel = laplacian(20);
  for (Entry& entry : steel.entries) entry.value *= 2e11;
  Model model{disconnected(steel, springs), Numbers(steel.m + 3, 1e8), {}};
  std::fill_n(model.b.rbegin(), 3, 1);
  for (const char* method : {"auto", "gmres", "direct"})
    for (const char* rtol : {"auto", "1e-4"})
      expect_singular(model, "a part of 3 unknowns", Options().set("solver", method).set("rtol", rtol));
  Numbers drifted = solve_accurately(steel, Numbers(steel.m, 1e8));
  drifted.resize(model.A.m, 1e16);
  Vector<double> x = device_vector(drifted);
  EXPECT_EQ(solve(device_matrix(model.A), x, device_vector(model.b)).cause, Cause::singular);
}

TEST(SingularSystems, NameThePartThatNothingHolds) {
  const HostMatrix A = disconnected(disconnected(laplacian(20), insulated_laplacian(6)), laplacian(3));
  const Finding found = expect_singular({A, Numbers(A.m, 1), {}}, "a part of 36 unknowns, such as that of row 400,");
  EXPECT_TRUE(mentions(found.report.one_based(), "row 401,"));
  EXPECT_EQ(found.report.one_based().free_row, 401);
  EXPECT_EQ(dot(found.motion, Numbers(A.m, 1)), 36.0);
}

TEST(SingularSystems, NameTheRigidBodyMotion) {
  const Model truss = free_truss(7, 3);
  const std::vector<double> points = coordinates_of_rows(truss);
  const RowSet on_z_axis = [&](int row) { return points[3 * row] == 0 && points[3 * row + 1] == 0; };
  const RowSet on_rails = [&](int row) { return row % 3 != 1 && points[3 * row + 2] == 0; };
  expect_singular(pushed(truss, on_z_axis, 0), "nothing holds this body against a rotation about z");
  expect_singular(pushed(truss, on_rails, 1), "nothing holds this body against a translation along y");
  const Model free = pushed(
      truss, [](int) { return false; }, 2);
  EXPECT_LT(norm(expect_singular(free, "a rigid-body motion in any direction").x), 100);
  expect_singular({free.A, free.b, {}}, "such as a rigid-body motion or a mechanism");
}

TEST(SingularSystems, NameAMechanism) {
  // Two squares that share a corner. The first is clamped.
  const Model square = free_truss(10, 2);
  Model hinged = square;
  hinged.A.m = hinged.A.n = 398;
  hinged.b.clear();
  for (const Entry& entry : square.A.entries)
    hinged.A.entries.push_back({entry.row + 198, entry.column + 198, entry.value});
  for (std::size_t i = 2; i < square.coordinates.size(); ++i) hinged.coordinates.push_back(square.coordinates[i] + 9);
  const Finding found =
      expect_singular(pushed(hinged, first_face(hinged), 0), "a part of this body against a rotation");
  EXPECT_GE(found.report.free_row, 200);
  EXPECT_LT(norm({found.motion.begin(), found.motion.begin() + 200}), 1e-4);
}

TEST(SingularSystems, NameThePressureOfAClosedBoxThatIsFilled) {
  Model model = from_gallery("stokes:3");
  const Numbers diagonal = numbers(device_matrix(model.A).diagonal());
  for (int row = 0; row < model.A.m; ++row) model.b[row] += diagonal[row] == 0.0 ? 1e-3 : 0;
  const Options iterative = Options().set("auto.direct", "false");
  EXPECT_EQ(expect_singular(model, "a part of 64 unknowns", iterative).report.preconditioner, "schur");
}

TEST(SingularSystems, AreFoundWithoutEntriesAndBeyondADeclaredNullspace) {
  const HostMatrix A = disconnected(insulated_laplacian(5), insulated_laplacian(4));
  const auto matrix = device_matrix(scaled(A, 0.3));
  LinearOperator<double> free(A.m, [&](Vector<double>& y, const Vector<double>& x) { matrix.vmult(y, x); });
  Numbers first(A.m);
  std::fill_n(first.begin(), 25, 1);
  free.set_nullspace({device_vector(first)});
  for (const Recipe& recipe : methods()) {
    auto solver = make_method(recipe.options);
    Vector<double> x(A.m);
    const Report report = solver.solve(free, x, device_vector(plus(integers(A.m), 5, Numbers(A.m, 1))));
    EXPECT_TRUE(mentions(report, "Add that motion to the declared null space")) << recipe;
    ASSERT_NE(solver.free_motion(), nullptr) << recipe;
    EXPECT_TRUE(is_near(numbers(*solver.free_motion()), plus(Numbers(A.m, 1), -1, first), 1e-5)) << recipe;
  }
}

}  // namespace
}  // namespace kola::test
