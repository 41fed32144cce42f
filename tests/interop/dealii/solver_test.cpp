#include <gmock/gmock.h>

#include <kola/interop/dealii.hpp>

#include "systems.hpp"

namespace kola::test {
namespace {

using DealIISolver = deal_ii::Solver<double>;

TEST(DealIISolver, MeetsTheControlsAbsoluteToleranceAndTellsItEveryStep) {
  const DealIISystem system(20, 1);
  dealii::SolverControl control(100, 1e-9);
  control.enable_history_data();
  dealii::Vector<double> x(system.b.size());
  DealIISolver(control).solve(system.A, x, system.b);
  EXPECT_LE(system.residual_of(x), 1e-9);
  EXPECT_NEAR(control.last_value(), system.residual_of(x), 1e-13);
  EXPECT_EQ(control.last_check(), dealii::SolverControl::success);
  EXPECT_DOUBLE_EQ(control.initial_value(), system.b.l2_norm());
  EXPECT_EQ(control.get_history_data().size(), control.last_step() + 1);
}

TEST(DealIISolver, FollowsReductionAndIterationNumberControls) {
  const DealIISystem system(20);
  dealii::Vector<double> x = system.x;
  x[7] += 1e-3;
  const double initial = system.residual_of(x);
  dealii::ReductionControl reduction(100, 1e-30, 1e-4);
  DealIISolver(reduction).solve(system.A, x, system.b);
  EXPECT_LE(system.residual_of(x), 1e-4 * initial);
  EXPECT_GT(system.residual_of(x), 1e-7 * initial);

  dealii::IterationNumberControl three(3, 1e-30);
  DealIISolver(three).solve(system.A, x, system.b);
  EXPECT_EQ(three.last_step(), 3U);

  dealii::IterationNumberControl past_rounding(200, 1e-30);
  DealIISolver(past_rounding).solve(system.A, x, system.b);
  EXPECT_LT(system.residual_of(x), 1e-13);
}

TEST(DealIISolver, ThrowsDealIIsExceptions) {
  const DealIISystem system(20);
  dealii::SolverControl control(2, 1e-12);
  dealii::Vector<double> x(system.b.size());
  DealIISolver solver(control);
  EXPECT_THROW(solver.solve(system.A, x, system.b), dealii::SolverControl::NoConvergence);
  EXPECT_EQ(control.last_check(), dealii::SolverControl::failure);
  EXPECT_EQ(solver.report().verdict, KOLA_ITERATION_LIMIT);
  DealIISolver::AdditionalData data;
  data.options["precondition"] = "amg";
  EXPECT_THAT([&] { DealIISolver(control, data).initialize(system.A); },
              testing::ThrowsMessage<dealii::ExceptionBase>(testing::HasSubstr("preconditioner?")));
}

TEST(DealIISolver, FollowsNewValuesAndNewPatterns) {
  dealii::SolverControl control(100, 1e-9);
  DealIISolver::AdditionalData data;
  data.options["upkeep"] = "refresh";
  DealIISolver solver(control, data);
  for (const auto& [side, wind, upkeep] : {std::tuple(20, 1.0, "keep"), {20, 1.1, "refresh"}, {21, 1.1, "keep"}}) {
    const DealIISystem system(side, wind);
    dealii::Vector<double> x(system.b.size());
    solver.solve(system.A, x, system.b);
    EXPECT_LE(system.residual_of(x), 1e-9);
    EXPECT_STREQ(solver.report().upkeep, upkeep);
  }
}

TEST(DealIISolver, GivesConstantModesToMultigrid) {
  const DealIISystem system(40, 0, 2);
  DealIISolver::AdditionalData data;
  data.constant_modes.assign(2, std::vector<bool>(system.b.size()));
  for (unsigned row = 0; row < system.b.size(); ++row) data.constant_modes[row / 1600][row] = true;
  dealii::SolverControl control(25, 1e-8);
  dealii::Vector<double> x(system.b.size());
  DealIISolver solver(control, data);
  solver.solve(system.A, x, system.b);
  EXPECT_LE(system.residual_of(x), 1e-8);
  EXPECT_THAT(solver.report().text, testing::HasSubstr("near-nullspace"));
}

}  // namespace
}  // namespace kola::test
