// Empty rows and Dirichlet rows, however a code leaves them, change nothing about a solve.
#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

Solution solve_model(const Model& model, const Options& options = {}) {
  auto A = device_matrix(model.A);
  if (!model.coordinates.empty()) A.set_coordinates(model.coordinates, model.dimension);
  Vector<double> x(model.A.m);
  const Report report = solve(A, x, device_vector(model.b), options);
  return {report, numbers(x)};
}

Numbers without_rows(const Numbers& whole, const RowSet& fixed) {
  Numbers rest;
  for (std::size_t row = 0; row < whole.size(); ++row)
    if (!fixed(static_cast<int>(row))) rest.push_back(whole[row]);
  return rest;
}

/// Compares with the system from which the `fixed` rows, whose values are those of b, have been eliminated.
void expect_as_if_eliminated(const Model& model, const RowSet& fixed, const Options& options = {}) {
  Numbers values(model.A.m);
  for (int row = 0; row < model.A.m; ++row) values[row] = fixed(row) ? model.b[row] : 0;
  Model rest = reduced(model, fixed);
  rest.b = without_rows(exact_residual(model.A, values, model.b), fixed);
  const Solution expected = solve_model(rest, options);
  const auto [report, x] = solve_model(model, options);
  EXPECT_TRUE(report.converged()) << report;
  EXPECT_EQ(report.solver + report.preconditioner, expected.report.solver + expected.report.preconditioner);
  EXPECT_NEAR(report.iterations, expected.report.iterations, 0.2 * expected.report.iterations);
  EXPECT_TRUE(is_near(without_rows(x, fixed), expected.x, 1e-6));
  EXPECT_EQ(without_rows(x, std::not_fn(fixed)), without_rows(values, std::not_fn(fixed)));
}

Model in_units(Model model, double units) {
  model.A = scaled(model.A, units);
  return model;
}

/// Its rows and columns have stored zeros, and b is zero there.
Model emptied(Model model, const RowSet& unused) {
  for (Entry& entry : model.A.entries)
    if (unused(entry.row) || unused(entry.column)) entry.value = 0;
  for (int row = 0; row < model.A.m; ++row)
    if (unused(row)) model.b[row] = 0;
  return model;
}

Model without_entries_in(Model model, const RowSet& unused) {
  model.A = part_of(model.A, [&](int row, int column) { return !unused(row) && !unused(column); });
  return model;
}

TEST(UnitRows, ChangeNothingInAnyUnitsOrSign) {
  const Model truss = free_truss(9, 3);
  const RowSet walls = [](int row) { return row % 30 % 29 == 0; };
  for (const double units : {1.0, 2e11, -1e-9})
    for (const Dirichlet form : {Dirichlet::columns_kept, Dirichlet::stored_zeros}) {
      SCOPED_TRACE(units);
      expect_as_if_eliminated(constrained(in_units(truss, units), first_face(truss), form), first_face(truss));
      expect_as_if_eliminated(constrained(in_units(model_of(insulated_laplacian(30)), units), walls, form), walls);
      expect_as_if_eliminated(constrained(in_units(model_of(convection(30)), units), walls, form), walls);
    }
}

TEST(UnitRows, WithoutTheirZerosLeaveTheNodesOfASolidWhole) {
  Model truss = free_truss(9, 3);
  const RowSet face = first_face(truss);
  truss.coordinates.clear();
  truss.A = part_of(truss.A, [&](int row, int /*column*/) { return !face(row); });
  expect_as_if_eliminated(constrained(truss, face, Dirichlet::columns_kept), face);
}

TEST(UnitRows, SuitEveryMethodThatTheReducedSystemDoes) {
  const RowSet walls = [](int row) { return row % 12 == 0; };
  const Model model = constrained(in_units(model_of(nine_point_laplacian(12)), 1e9), walls, Dirichlet::columns_kept);
  for (const Recipe& recipe : combinations()) {
    SCOPED_TRACE(recipe.name);
    expect_as_if_eliminated(model, walls, recipe.options);
  }
}

TEST(UnitRows, OnPartOfANodeCostNoMoreThanClearedColumns) {
  const Model truss = in_units(free_truss(9, 3), 2e11);
  const std::vector<double> points = coordinates_of_rows(truss);
  const RowSet rollers = [&](int row) { return points[3 * row + row % 3] == 0; };
  const int usual = solve_model(constrained(truss, rollers, Dirichlet::stored_zeros)).report.iterations;
  const auto [report, x] = solve_model(constrained(truss, rollers, Dirichlet::columns_kept));
  EXPECT_EQ(report.solver + " " + report.preconditioner, "cg amg");
  EXPECT_LE(report.iterations, 1.2 * usual);
  EXPECT_TRUE(is_near(x, integers(truss.A.m), 1e-6));
}

TEST(EmptyRows, ChangeNothingWhereBIsZero) {
  const Model solid = clamped(free_truss(24, 2));
  const std::vector<double> points = coordinates_of_rows(solid);
  const RowSet hole = [&](int row) { return std::hypot(points[2 * row] - 12, points[2 * row + 1] - 12) < 4; };
  const RowSet one_node = [](int row) { return row == 451; };
  const Model flow = from_gallery("stokes:3");
  Model padded_flow{disconnected(flow.A, {3, 3, {}}), flow.b, {}};
  padded_flow.b.resize(padded_flow.A.m);
  const RowSet last = [&](int row) { return row >= flow.A.m; };
  for (const auto& [model, unused] :
       {std::pair(solid, hole), {model_of(laplacian(30)), one_node}, {padded_flow, last}}) {
    expect_as_if_eliminated(emptied(model, unused), unused);
    expect_as_if_eliminated(without_entries_in(emptied(model, unused), unused), unused);
  }
}

TEST(EmptyRows, AreNamedWhereBIsNotAndTheRestIsSolved) {
  Model model = emptied(model_of(laplacian(30)), [](int row) { return row == 17 || row == 451; });
  const Solution unloaded = solve_model(model);
  model.b[451] = 1e-3;
  const auto [report, x] = solve_model(model);
  EXPECT_STREQ(to_string(report.cause), "singular");
  EXPECT_EQ(report.free_row, 451);
  EXPECT_TRUE(mentions(report, "row 451 is empty"));
  EXPECT_TRUE(is_truthful(report, model.A, x, model.b));
  EXPECT_EQ(x, unloaded.x);
}

TEST(FixedRows, AreCountedInTheRowsThatErrorsAndNotesName) {
  HostMatrix A = disconnected({5, 5, {}}, tridiagonal(6, -1, 2, -1));
  A.entries.push_back({8, 8, -2});
  EXPECT_TRUE(
      throws<SetupError>("row 8 ", [&] { return solve_model(model_of(A), Options().set("preconditioner", "ilu")); }));
}

TEST(FixedRows, MayComeAndGoWithNewValues) {
  const Model plain = model_of(laplacian(20));
  for (const char* upkeep : {"keep", "refresh", "auto"}) {
    auto matrix = device_matrix(plain.A);
    Solver<double> solver(matrix, Options().set("upkeep", upkeep));
    for (const auto& [period, units] : {std::pair(7, 1.0), {7, 2.0}, {9, 2.0}, {0, 2.0}}) {
      const RowSet fixed = [every = period](int row) { return every > 0 && row % (5 * every) == 0; };
      const Model model = constrained(in_units(plain, units), fixed, Dirichlet::columns_kept);
      matrix.update_values(values_of(model.A));
      Vector<double> x(plain.A.m);
      const Report report = solver.solve(x, device_vector(model.b));
      EXPECT_EQ(report.solver + " " + report.preconditioner, "cg amg") << upkeep;
      EXPECT_EQ(report.upkeep == Upkeep::rebuild, period != 7 || units == 1) << upkeep;
      EXPECT_TRUE(is_near(numbers(x), integers(plain.A.m), 1e-6)) << upkeep;
    }
  }
}

}  // namespace
}  // namespace kola::test
