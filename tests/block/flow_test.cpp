#include "block/coupled_solve.hpp"

namespace kola::test {
namespace {

/// At a Reynolds number of 200.
Flow recirculation() {
  Flow flow;
  flow.viscosity = 0.005;
  flow.speed = 1;
  return flow;
}

int iterations_for(const Flow& flow, int cells = 48) {
  const Coupled system = cavity(cells, flow);
  Solver<double> solver(device_matrix(system.A), iterative());
  return solve_with("schur", solver, system.A, system.load()).iterations;
}

template <class Scalar>
class FlowOfAnyScalar : public testing::Test {};
TYPED_TEST_SUITE(FlowOfAnyScalar, Scalars);

TYPED_TEST(FlowOfAnyScalar, ConvergesOnClosedStreamlines) {
  EXPECT_LE(solve_with<TypeParam>("schur", cavity(32, recirculation())).iterations, limit_for({48, 48}));
}

TEST(Flows, TakeAtMostHalfAsManyIterationsMoreOnNineTimesTheRows) {
  EXPECT_LE(iterations_for(recirculation(), 96), 1.5 * iterations_for(recirculation(), 32));
}

TEST(Flows, BearNewtonsTermGradDivStabilizationAndTimeSteps) {
  Flow newton = recirculation(), grad_div = newton, stabilized = newton, unsteady = newton;
  newton.is_newton = true;
  grad_div.grad_div = 0.05;
  stabilized.stabilization = 10;
  unsteady.inverse_step = 50;
  EXPECT_LE(iterations_for(newton), limit_for({66, 66}));
  EXPECT_LE(iterations_for(grad_div), limit_for({46, 46}));
  EXPECT_LE(iterations_for(stabilized), limit_for({51, 51}));
  EXPECT_LE(iterations_for(unsteady), limit_for({27, 34}));
}

TEST(Flows, BearAViscosityThatJumpsByAMillion) {
  for (const double jump : {1e6, 1e-6}) {
    Flow flow;
    flow.inclusion = jump;
    EXPECT_LE(iterations_for(flow), limit_for({43, 43}));
  }
}

TEST(Flows, ThatGainOrLoseTheirConvectionAreFollowedByARefresh) {
  Flow flow = recirculation();
  auto matrix = device_matrix(cavity(32, {}).A);
  PreconditionSchur<double> inverse(matrix, {BlockForm::triangular});
  for (const double speed : {1.0, 0.8, 0.0}) {
    flow.speed = speed;
    const Coupled system = cavity(32, flow);
    matrix.update_values(values_of(system.A));
    inverse.refresh();
    Vector<double> x(system.A.m);
    const Report report = SolverGMRES<double>({}, {250}).solve(matrix, x, device_vector(system.load()), inverse);
    EXPECT_TRUE(has_solved(report, system.A, numbers(x), system.load()));
    EXPECT_LE(report.iterations, 1.2 * iterations_for(flow, 32)) << speed;
  }
}

TEST(Upwinding, LetsMultigridSolveConvectionThatCentralDifferencesLeaveUnstable) {
  Flow flow = recirculation();
  flow.viscosity = 0.002;
  const Coupled system = cavity(64, flow);
  const int rows = static_cast<int>(std::count(system.fields.begin(), system.fields.end(), 0));
  HostMatrix F = part_of(system.A, [rows](int row, int column) { return row < rows && column < rows; });
  F.m = F.n = rows;
  for (const double sign : {1, -1}) {
    const HostMatrix A = scaled(F, sign);
    Solver<double> solver(device_matrix(A),
                          iterative({{"solver", "gmres"}, {"preconditioner", "amg"}, {"amg.upwinding", "true"}}));
    EXPECT_LE(solve_with("amg", solver, A, integers(rows)).iterations, limit_for({26, 26}));
    EXPECT_EQ(solver.hierarchy()->smoother, Smoother::multistage);
  }
}

/// Darcy's law on cells × cells squares by the lowest Raviart-Thomas elements, with normals that point either way.
HostMatrix porous_square(int cells) {
  const int faces = 2 * cells * (cells + 1);
  const Numbers signs = integers(faces);
  HostMatrix A{faces + cells * cells, faces + cells * cells, {}};
  for (int cell = 0; cell < cells * cells; ++cell)
    for (const auto& [along, across, first] :
         {std::tuple(cell % cells, cell / cells, 0), {cell / cells, cell % cells, faces / 2}}) {
      const int before = first + across * (cells + 1) + along;
      const auto sign = [&](int face) { return signs[face].real() > 0 ? 1.0 : -1.0; };
      for (const int face : {before, before + 1}) {
        for (const int other : {before, before + 1})
          A.entries.push_back({face, other, sign(face) * sign(other) / (face == other ? 3 : 6)});
        const double outflow = face == before ? -sign(face) : sign(face);
        A.entries.push_back({face, faces + cell, outflow});
        A.entries.push_back({faces + cell, face, outflow});
      }
    }
  return A;
}

TEST(PorousFlows, OnlySmoothTheirFluxes) {
  const HostMatrix A = porous_square(60);
  Solver<double> solver(device_matrix(A), iterative({}));
  EXPECT_LE(solve_with("schur", solver, A, integers(A.m)).iterations, limit_for({25, 25}));
  EXPECT_EQ(solver.hierarchy()->levels.size(), 1U);
}

TEST(Poroelasticity, InThreeFieldsTakesFewIterationsAtAnyPermeability) {
  for (const double permeability : {1e-8, 1e-3, 1e2})
    EXPECT_LE(solve_with("schur", consolidation(40, permeability)).iterations, limit_for({50, 66})) << permeability;
}

}  // namespace
}  // namespace kola::test
