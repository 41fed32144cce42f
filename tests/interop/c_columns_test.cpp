#include "interop/c_fixture.hpp"
#include "support/meshes.hpp"

namespace kola::test {
namespace {

using CColumns = CInterface;

TEST_F(CColumns, EachRightHandSideHasItsReport) {
  const HostMatrix A = insulated_laplacian(6);
  create(A);
  std::vector<double> b, x(4 * 36UL);
  for (unsigned c = 0; c < 4; ++c)
    for (const Number& entry : multiply(A, integers(36, Field::real, c + 1))) b.push_back(entry.real());
  b[36] += 1;
  EXPECT_EQ(kola_solver_solve_many(solver, 4, array(x), array(b)), KOLA_NOT_CONVERGED);
  EXPECT_STREQ(report().cause, "singular");
  kola_report one{};
  for (int c = 0; c < 4; ++c) {
    ASSERT_OK(kola_solver_report_of(solver, c, &one, sizeof one));
    EXPECT_EQ(one.verdict == KOLA_CONVERGED, c != 1);
    EXPECT_EQ(one.has_free_motion, c == 1 ? 1 : 0);
  }
  EXPECT_TRUE(is_near(multiply(A, Numbers(x.end() - 36, x.end())), Numbers(b.end() - 36, b.end()), 1e-8));
  EXPECT_TRUE(fails(kola_solver_report_of(solver, 4, &one, sizeof one), KOLA_USAGE_ERROR, "4 reports"));
  EXPECT_EQ(kola_solver_solve_many(solver, 3, array(x), array(b)), KOLA_USAGE_ERROR);
  EXPECT_TRUE(fails(kola_solver_solve_many(solver, 4, array(b), array(b)), KOLA_USAGE_ERROR, "overlap"));
}

TEST_F(CColumns, ModesOfAStringAreSines) {
  create(tridiagonal(50, -1, 2, -1));
  std::vector<double> values(2), vectors(100), residuals(2);
  const double shift = 4;
  ASSERT_OK(kola_solver_modes(solver, nullptr, 2, &shift, array(values), array(vectors), array(residuals)));
  EXPECT_NEAR(values[1], 2 + 2 * std::cos(M_PI / 51), 1e-10);
  EXPECT_NEAR(std::abs(vectors[50]), std::sqrt(2.0 / 51) * std::sin(M_PI / 51), 1e-5);
  EXPECT_EQ(report().relative_residual, std::max(residuals[0], residuals[1]));
  ASSERT_OK(kola_solver_modes(solver, matrix, 2, nullptr, array(values), array(vectors), {}));
  EXPECT_NEAR(values[0], 1, 1e-12);
  EXPECT_EQ(kola_solver_modes(solver, nullptr, 3, nullptr, array(values), array(vectors), {}), KOLA_USAGE_ERROR);
}

}  // namespace
}  // namespace kola::test
