// What must hold for every matrix and every choice. KOLA_TEST_SEEDS asks for more draws than the usual.
#include "support/dense_oracles.hpp"
#include "support/on_device.hpp"
#include "support/random_systems.hpp"

namespace kola::test {
namespace {

template <class Scalar>
class Properties : public testing::Test {
 protected:
  static constexpr double rtol = std::is_same_v<Scalar, float> ? 1e-5 : 1e-8;

  static Solution solve_with(Solver<Scalar>& solver, const Numbers& b) {
    Vector<Scalar> x(solver.domain());
    const Report report = solver.solve(x, device_vector<Scalar>(b));
    return {report, numbers(x)};
  }

  static Solution solve_with(Solver<Scalar>&& solver, const Numbers& b) { return solve_with(solver, b); }

  /// None if the preconditioner does not exist for this matrix, which is a fair answer too.
  static std::optional<Solver<Scalar>> set_up(const SparseMatrix<Scalar>& A, const Options& options) {
    try {
      return Solver<Scalar>(A, options);
    } catch (const SetupError&) {
      return std::nullopt;
    }
  }
};
TYPED_TEST_SUITE(Properties, Scalars);

TYPED_TEST(Properties, NoVerdictIsFalseAndEveryRunRepeatsToTheBit) {
  int converged = 0;
  for_each_seed(300, [&](unsigned seed) {
    const RandomSystem system = random_system(seed, field_of<TypeParam>);
    const Options options = random_options(seed);
    auto solver = this->set_up(device_matrix<TypeParam>(system.A), options);
    if (!solver) return;
    const auto [report, x] = this->solve_with(*solver, system.b);
    EXPECT_TRUE(is_truthful(report, system.A, x, system.b, this->rtol, epsilon_of<TypeParam>)) << describe(options);
    EXPECT_LE(report.iterations, options.control.max_iterations);
    EXPECT_EQ(this->solve_with(*solver, system.b).x, x) << describe(options);
    EXPECT_EQ(this->solve_with(*this->set_up(device_matrix<TypeParam>(system.A), options), system.b).x, x)
        << describe(options);
    converged += report.converged();
  });
  EXPECT_GT(converged, 80);
}

TYPED_TEST(Properties, DefaultsFindEigensSolutionOfEveryRegularSystem) {
  for_each_seed(100, [&](unsigned seed) {
    const RandomSystem system = random_system(seed, field_of<TypeParam>);
    Solver<TypeParam> solver(device_matrix<TypeParam>(system.A));
    const auto [report, x] = this->solve_with(solver, system.b);
    EXPECT_TRUE(is_truthful(report, system.A, x, system.b, this->rtol, epsilon_of<TypeParam>));
    if (!system.is_regular()) return;
    const DenseSolution exact = solve_densely(system.A, system.b);
    EXPECT_TRUE(report.converged() || exact.condition * epsilon_of<TypeParam> > this->rtol / 10) << report;
    EXPECT_TRUE(is_near(x, exact.x, exact.condition * std::max(report.relative_residual, 10 * epsilon_of<TypeParam>)));
  });
}

TYPED_TEST(Properties, PreconditionersForCGAreHermitian) {
  for_each_seed(24, [&](unsigned seed) {
    const HostMatrix A = random_system(seed, field_of<TypeParam>, Kind::definite).A;
    const Options options =
        random_options(seed).set("preconditioner", std::array{"jacobi", "chebyshev", "ic", "amg"}[seed % 4]);
    const auto matrix = device_matrix<TypeParam>(A);
    const double sign = numbers(matrix.diagonal()).front().real() > 0 ? 1 : -1;
    const auto inverse = make_preconditioner(options, matrix);
    const HostMatrix M = matrix_of(A.m, [&](const Numbers& r) { return scaled(vmult(inverse, r), sign); });
    EXPECT_TRUE(is_hermitian_definite(M, 100 * epsilon_of<TypeParam>)) << describe(options);
  });
}

// ILUT, the Schur preconditioner and the transformations keep what they chose by the first values.
TYPED_TEST(Properties, ARefreshEqualsAFreshSetup) {
  int told_from_stale = 0;
  const int seeds = for_each_seed(60, [&](unsigned seed) {
    const RandomSystem system =
        random_system(seed, field_of<TypeParam>, seed % 2 == 0 ? Kind::definite : Kind::dominant);
    Options options =
        random_options(seed).set("preconditioner", std::array{"jacobi", "chebyshev", "ic", "ilu", "amg"}[seed % 5]);
    options.equilibrate = options.matching = false;
    options.upkeep = Upkeep::keep;  // or the solve would refresh by itself
    auto matrix = device_matrix<TypeParam>(system.A);
    HostMatrix heavier = system.A;
    for (Entry& entry : heavier.entries)
      if (entry.row == entry.column) entry.value *= 2 + entry.row % 3;
    auto refreshed = this->set_up(matrix, options);
    auto stale = this->set_up(matrix, options);
    if (!refreshed) return;
    matrix.update_values(values_of<TypeParam>(heavier));
    refreshed->refresh();
    const Numbers fresh = this->solve_with(Solver<TypeParam>(matrix, options), system.b).x;
    EXPECT_EQ(this->solve_with(*refreshed, system.b).x, fresh) << describe(options);
    told_from_stale += this->solve_with(*stale, system.b).x != fresh;
  });
  EXPECT_GT(told_from_stale, seeds * 3 / 4);
}

}  // namespace
}  // namespace kola::test
