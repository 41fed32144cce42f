#include "solver/ladder.hpp"

#include <gtest/gtest.h>

namespace kola::test {
namespace {

TEST(Ladder, KeepsFullPrecisionPastASetupThatFails) {
  detail::Ladder ladder(Options(), {3000});
  for (const bool full_precision : {false, true}) {
    detail::Plan failed = ladder.first();
    failed.full_precision = full_precision;
    const detail::Plan next = ladder.after_setup_error(failed, {}).value_or(failed);
    EXPECT_EQ(next.preconditioner, PreconditionerKind::ilut);
    EXPECT_EQ(next.full_precision, full_precision);
  }
}

TEST(Ladder, TellsScalingAloneFromNoPreconditioner) {
  detail::Ladder ladder(Options().set("solver", "minres"), {3000});
  ASSERT_TRUE(ladder.first().equilibrates);
  const detail::Plan plain = ladder.after_setup_error(ladder.first(), {}).value_or(ladder.first());
  EXPECT_FALSE(plain.equilibrates);
  EXPECT_FALSE(plain == ladder.first());
  EXPECT_FALSE(ladder.after_setup_error(plain, {}).has_value());
}

/// Definite, and fit for multigrid, whose setup is then 60 passes over the entries.
detail::MatrixTraits mesh_traits() {
  detail::MatrixTraits traits{100'000, 1'000'000};
  traits.is_hermitian = traits.may_be_definite = traits.has_near_nullspace = true;
  return traits;
}

Report too_slow() {
  Report report;
  report.status = Status::stagnated;
  report.cause = Cause::slow;
  report.ran_out_of_patience = true;
  return report;
}

TEST(Budgets, AllowAThirdOfTheDirectSolveAndThenGoByTheRate) {
  int forecasts = 0;
  detail::Budget budget(30, [&forecasts] { return ++forecasts, 300.0; });
  budget.take_step(10);
  EXPECT_FALSE(budget.is_behind(0));
  EXPECT_EQ(forecasts, 0);
  budget.take_step(91);
  EXPECT_TRUE(budget.is_behind(0));
  EXPECT_FALSE(budget.is_behind(0.3));
  budget.take_step(298);
  EXPECT_TRUE(budget.is_behind(0.5));
  EXPECT_FALSE(budget.is_behind(0.6));
  budget.take_step(2);
  EXPECT_TRUE(budget.is_behind(1));
  EXPECT_EQ(forecasts, 1);
}

TEST(Budgets, DoNotExpectASetupOrAnEarlierMethodToRecur) {
  detail::Budget budget(0, [] { return 300.0; });
  budget.take_step(40);
  budget.start_method(60);
  budget.take_step(50);
  EXPECT_FALSE(budget.is_behind(0.2));  // four times these steps are left
  EXPECT_TRUE(budget.is_behind(0.1));
}

TEST(Ladder, StartsWithADirectSolveThatCostsLessThanTheSetup) {
  EXPECT_EQ(detail::Ladder({}, mesh_traits(), {0, [] { return 5e7; }}).first().solver, SolverKind::direct);
  EXPECT_EQ(detail::Ladder({}, mesh_traits(), {0, [] { return 7e7; }}).first().solver, SolverKind::cg);
}

TEST(Ladder, ReturnsToASlowMethodIfTheFactorsDoNotFit) {
  detail::Ladder ladder({}, mesh_traits(), {0, [] { return 1e9; }});
  ladder.budget().take_step(1e9);
  const detail::Plan direct = ladder.after_failure(ladder.first(), too_slow(), true).value_or(ladder.first());
  ASSERT_EQ(direct.solver, SolverKind::direct);
  EXPECT_TRUE(ladder.after_setup_error(direct, {}) == ladder.first());
  EXPECT_FALSE(ladder.budget().is_behind(0));
}

}  // namespace
}  // namespace kola::test
