#include "direct/host_solver.hpp"

#include <gtest/gtest.h>

#include <complex>

namespace kola::test {
namespace {

using Complex = std::complex<double>;

class HostSolvers : public testing::TestWithParam<detail::DirectLibrary> {
 protected:
  void SetUp() override {
    if (is_mumps() && !detail::has_mumps({})) GTEST_SKIP() << "there is no sequential MUMPS";
  }

  static bool is_mumps() { return GetParam() == detail::DirectLibrary::mumps; }

  template <class Value>
  static std::shared_ptr<detail::HostSolver<Value>> make() {
    return is_mumps() ? detail::make_mumps<Value>({}) : detail::make_eigen_lu<Value>({});
  }

  template <class Value>
  static void expect_solution(detail::HostSolver<Value>& solver, std::vector<Value> b, const std::vector<Value>& x) {
    solver.solve(b);
    for (std::size_t i = 0; i < x.size(); ++i) EXPECT_LT(std::abs(b[i] - x[i]), 1e-14) << "row " << i;
  }
};
INSTANTIATE_TEST_SUITE_P(Each, HostSolvers, testing::Values(detail::DirectLibrary::eigen, detail::DirectLibrary::mumps),
                         [](const auto& library) { return library.index == 0 ? "eigen" : "mumps"; });

TEST_P(HostSolvers, PivotAndTakeNewValues) {
  const auto solver = make<double>();
  ASSERT_TRUE(solver->factorize({2, false, {0, 0, 1, 1}, {0, 1, 0, 1}, {0, 2, 4, 0}}));
  expect_solution<double>(*solver, {2, 12}, {3, 1});
  ASSERT_TRUE(solver->factorize({2, false, {0, 0, 1, 1}, {0, 1, 0, 1}, {1, 1, 0, 2}}));
  expect_solution<double>(*solver, {4, 2}, {3, 1});
}

TEST_P(HostSolvers, ReportAZeroPivotAndGoOn) {
  const auto solver = make<double>();
  EXPECT_FALSE(solver->factorize({2, false, {0, 0, 1, 1}, {0, 1, 0, 1}, {1, 1, 1, 1}}));
  ASSERT_TRUE(solver->factorize({2, false, {0, 0, 1, 1}, {0, 1, 0, 1}, {1, 1, 1, 2}}));
  expect_solution<double>(*solver, {4, 5}, {3, 1});
}

TEST_P(HostSolvers, DoNotConjugateAComplexSymmetricMatrix) {
  const Complex i(0, 1);
  detail::HostEntries<Complex> A{2, true, {0, 1, 1}, {0, 0, 1}, {1, i, 2}};
  if (!is_mumps()) A = {2, false, {0, 0, 1, 1}, {0, 1, 0, 1}, {1, i, i, 2}};
  const auto solver = make<Complex>();
  ASSERT_TRUE(solver->factorize(A));
  expect_solution<Complex>(*solver, {1.0 + i, 2.0 + i}, {1, 1});
}

TEST_P(HostSolvers, CountTheFactorsOfADenseMatrix) {
  constexpr int order = 40;
  detail::HostEntries<double> A{order, false, {}, {}, {}};
  for (int k = 0; k < order * order; ++k) {
    A.rows.push_back(k / order);
    A.columns.push_back(k % order);
    A.values.push_back(k / order == k % order ? order : 0.5);
  }
  const auto solver = make<double>();
  ASSERT_TRUE(solver->factorize(A));
  EXPECT_NEAR(solver->size().entries, order * order, order);
  EXPECT_NEAR(solver->size().operations, 2.0 / 3 * order * order * order, order * order);
}

}  // namespace
}  // namespace kola::test
