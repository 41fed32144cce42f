// Thousands of singular, nearly singular, penalised and badly scaled systems, whose verdicts are checked in extended
// precision. KOLA_TEST_SEEDS asks for another number of draws.
#include "support/awkward_systems.hpp"
#include "support/dense_oracles.hpp"
#include "support/on_device.hpp"
#include "support/random_systems.hpp"

namespace kola::test {
namespace {

template <class Scalar>
class VerdictProperties : public testing::Test {
 protected:
  static constexpr bool is_single = std::is_same_v<Scalar, float>;
  static constexpr double rtol = is_single ? 1e-5 : 1e-8;

  /// Solves, checks all that the report claims, and returns it. None if the preconditioner does not exist.
  static std::optional<Report> checked_solve(const AwkwardSystem& system, const Options& options) {
    std::optional<Solver<Scalar>> solver;
    try {
      solver.emplace(device_matrix<Scalar>(system.A), options);
    } catch (const SetupError&) {
      return std::nullopt;
    }
    Vector<Scalar> solution(system.A.m);
    const Report report = solver->solve(solution, device_vector<Scalar>(system.b));
    SCOPED_TRACE(testing::Message() << "kind " << static_cast<int>(system.kind) << describe(options) << '\n' << report);
    const Numbers x = numbers(solution);
    const double residual = residual_norm(system.A, x, system.b);
    EXPECT_NEAR(report.residual, residual, 1e-2 * residual);
    EXPECT_EQ(report.converged(), report.cause == Cause::none);
    if (report.converged()) check_success(system, report, x, residual);
    if (report.cause == Cause::singular) check_singularity(system, x, solver->free_motion());
    return report;
  }

  static void check_success(const AwkwardSystem& system, const Report& report, const Numbers& x, double residual) {
    EXPECT_FALSE(system.has_no_solution());
    EXPECT_LE(residual, (mentions(report, "rounding floor") ? 100 : 1) * rtol * system.load);
    if (system.is_well_determined() || system.kind == Awkwardness::tied_too_stiffly) {
      EXPECT_TRUE(is_near(x, solve_accurately(system.A, system.b), 100 * rtol * system.condition));
    }
  }

  static void check_singularity(const AwkwardSystem& system, const Numbers& x, const Vector<Scalar>* motion) {
    EXPECT_FALSE(system.is_solvable());
    if (system.has_no_solution()) {
      EXPECT_LE(norm(x), 100 * system.condition * norm(system.b));
    }
    ASSERT_NE(motion, nullptr);
    const Numbers v = numbers(*motion);
    EXPECT_LE(norm(multiply(system.A, v)), 10 * std::sqrt(epsilon_of<Scalar>) * largest_row_sum(system.A) * norm(v));
  }
};
TYPED_TEST_SUITE(VerdictProperties, Scalars);

TYPED_TEST(VerdictProperties, NoMethodGivesAFalseVerdict) {
  int converged = 0, singular = 0;
  const int draws = for_each_seed(2600, [&](unsigned seed) {
    const AwkwardSystem system = awkward_system(seed, field_of<TypeParam>, this->is_single);
    const Options options = seed % 10 == 0 ? Options().set("solver", "direct") : random_options(seed);
    const std::optional<Report> report = this->checked_solve(system, options);
    converged += report && report->converged();
    singular += report && report->cause == Cause::singular;
  });
  EXPECT_GT(converged, draws / 3);
  EXPECT_GT(singular, draws / 6);
}

TYPED_TEST(VerdictProperties, DefaultsSolveWhatCanBeSolvedAndCallTheRestSingular) {
  for_each_seed(1300, [&](unsigned seed) {
    const AwkwardSystem system = awkward_system(seed, field_of<TypeParam>, this->is_single);
    const Report report = this->checked_solve(system, {}).value_or(Report());
    const bool is_as_expected = system.has_no_solution() ? report.cause == Cause::singular
                                : system.is_solvable()   ? report.converged()
                                                         : report.cause <= Cause::rounding;
    EXPECT_TRUE(is_as_expected) << "kind " << static_cast<int>(system.kind) << '\n' << report;
  });
}

}  // namespace
}  // namespace kola::test
