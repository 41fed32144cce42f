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

TEST(Poroelasticity, InThreeFieldsTakesFewIterationsAtAnyPermeability) {
  for (const double permeability : {1e-8, 1e-3, 1e2})
    EXPECT_LE(solve_with("schur", consolidation(40, permeability)).iterations, limit_for({50, 66})) << permeability;
}

}  // namespace
}  // namespace kola::test
