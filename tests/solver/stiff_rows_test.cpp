// Rows of very different sizes must not let a wrong x pass, nor the rounding of stiff ones make a right one fail.
#include "support/dense_oracles.hpp"
#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

constexpr int side = 15;

void expect_every_choice_to_find(const HostMatrix& A, const Numbers& b, bool is_symmetric = true) {
  const Numbers exact = solve_accurately(A, b);
  for (const auto& [method, kind] : {std::pair("auto", "auto"), {"cg", "ic"}, {"cg", "jacobi"}, {"gmres", "ilu"}}) {
    if (!is_symmetric && method == std::string("cg")) continue;
    Vector<double> x(A.m);
    const Report report =
        solve(device_matrix(A), x, device_vector(b), Options().set("solver", method).set("preconditioner", kind));
    EXPECT_TRUE(report.converged()) << report;
    EXPECT_TRUE(is_near(numbers(x), exact, 1e-5)) << report;
  }
}

/// Two lines of a membrane, tied by springs with a gap.
Model tied(double stiffness) {
  Model model{laplacian(side), Numbers(side * side, 5e-3), {}};
  for (int left = side / 3; left < model.A.m; left += side) {
    const int right = left + side / 3;
    model.A.entries.insert(
        model.A.entries.end(),
        {{left, left, stiffness}, {right, right, stiffness}, {left, right, -stiffness}, {right, left, -stiffness}});
    model.b[left] += 0.1 * stiffness;
    model.b[right] -= 0.1 * stiffness;
  }
  return model;
}

TEST(StiffRows, OfPenaltyTiesDoNotHideTheMembrane) {
  for (const double stiffness : {1e3, 1e6, 3e8, 1e11}) {
    SCOPED_TRACE(stiffness);
    expect_every_choice_to_find(tied(stiffness).A, tied(stiffness).b);
  }
}

TEST(StiffRows, WhoseRoundingSwampsTheMembraneAreNoSuccess) {
  const Model model = tied(1e19);
  Vector<double> x(model.A.m);
  const Report report = solve(device_matrix(model.A), x, device_vector(model.b));
  EXPECT_TRUE(report.cause == Cause::rounding || report.cause == Cause::singular) << report;
  EXPECT_TRUE(mentions(report, "penalty"));
}

TEST(StiffRows, OfAnyDiagonalPenaltyDoNotHideTheInterior) {
  for (const double penalty : {30.0, 900.0, 1e4, 9e5, 1e9}) {
    SCOPED_TRACE(penalty);
    Model model{insulated_laplacian(side), Numbers(side * side, 5e-3), {}};
    for (int row = 0; row < model.A.m; ++row) {
      if (row % side % (side - 1) != 0) continue;
      model.A.entries.push_back({row, row, penalty});
      model.b[row] += penalty * (row % side == 0 ? 300 : 320);
    }
    expect_every_choice_to_find(model.A, model.b);
  }
}

TEST(StiffRows, InOtherUnitsDoNotHideTheRest) {
  for (const double units : {1e-6, 1e-14, 1e-30})
    for (const bool also_columns : {false, true}) {
      SCOPED_TRACE(units);
      const auto factor = [&](int row) { return 2 * row < side * side ? units : 1; };
      Model model{laplacian(side), {}, {}};
      for (Entry& entry : model.A.entries) entry.value *= factor(entry.row) * (also_columns ? factor(entry.column) : 1);
      for (int row = 0; row < model.A.m; ++row) model.b.emplace_back(factor(row));
      expect_every_choice_to_find(model.A, model.b, also_columns);
    }
}

}  // namespace
}  // namespace kola::test
