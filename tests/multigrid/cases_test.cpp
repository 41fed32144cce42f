// Matrices that break multigrid in other libraries.
#include "support/multigrid.hpp"

namespace kola::test {
namespace {

class MultigridCases : public testing::TestWithParam<const char*> {
 protected:
  Options options = multigrid_with("cg").set("amg.coarsening", GetParam());
};
INSTANTIATE_TEST_SUITE_P(Each, MultigridCases, testing::Values("aggregation", "classical"),
                         [](const auto& coarsening) { return std::string(coarsening.param); });

TEST_P(MultigridCases, WithoutStrongConnectionsAreSolvedBySmoothing) {
  Numbers diagonal = integers(5000);
  for (Number& value : diagonal) value *= value;
  for (const HostMatrix& A : {diagonal_matrix(diagonal), tridiagonal(5000, -1, 1000, -1)}) {
    const PreconditionAMG<double> amg(device_matrix(A), options.amg);
    EXPECT_EQ(amg.summary().levels.size(), 1U);
    EXPECT_FALSE(amg.summary().solves_coarsest);
    EXPECT_LT(amg.summary().bytes(), 200U * A.m);  // a dense factor would take 40,000 bytes a row
    EXPECT_LE(iterations_for(model_of(A), options), limit_for({4, 4}));
  }
}

TEST_P(MultigridCases, SingularButConsistentConverge) {
  const HostMatrix islands = disconnected(disconnected(insulated_laplacian(20), periodic_laplacian(9)), laplacian(12));
  for (const char* precision : {"double", "float"})
    for (const HostMatrix& A : {insulated_laplacian(30), periodic_laplacian(30), periodic_laplacian(6), islands}) {
      SCOPED_TRACE(testing::Message() << A.m << " rows in " << precision);
      EXPECT_LE(iterations_for(model_of(A), options.set("amg.precision", precision)), limit_for({9, 9}));
    }
}

TEST_P(MultigridCases, EndInTheSparseDirectSolveIfTheLastLevelIsLarge) {
  const Options shallow = Options(options).set("amg.coarse_size", "8000");
  for (const Model& model :
       {model_of(laplacian(120)), model_of(insulated_laplacian(120)), model_of(scaled(laplacian(120), -1))}) {
    const HierarchySummary summary = PreconditionAMG<double>(model_matrix(model), shallow.amg).summary();
    EXPECT_TRUE(summary.solves_coarsest);
    EXPECT_GT(summary.levels.back().rows, 1000);
    EXPECT_LE(iterations_for(model, shallow), iterations_for(model, options));
  }
}

TEST(MultigridOnOneLargeLevel, IsTheExactInverseAlsoAfterARefresh) {
  const Model solid = from_gallery("elasticity:8");
  auto matrix = model_matrix(solid);
  PreconditionAMG<double> amg(matrix, Options().set("amg.coarse_size", "8000").amg);
  EXPECT_TRUE(is_near(multiply(solid.A, vmult(amg, solid.b)), solid.b, 1e-8));
  const HostMatrix stiffer = scaled(solid.A, 3);
  matrix.update_values(values_of(stiffer));
  amg.refresh();
  EXPECT_TRUE(is_near(multiply(stiffer, vmult(amg, solid.b)), solid.b, 1e-8));
}

TEST_P(MultigridCases, InMorePartsThanTheLastLevelHasRowsConverge) {
  for (const HostMatrix& part : {laplacian(3), insulated_laplacian(3)}) {
    HostMatrix A = laplacian(15);
    for (int copy = 0; copy < 150; ++copy) A = disconnected(std::move(A), part);
    EXPECT_LE(iterations_for(model_of(A), options), limit_for({9, 9}));
  }
}

TEST_P(MultigridCases, OnARandomGraphStaySparse) {
  HostMatrix A{6000, 6000, {{0, 0, 1}}};
  for (const auto& [i, j, one] : scattered(A.m, A.m, 8).entries)
    A.entries.insert(A.entries.end(), {{i, i, one}, {j, j, one}, {i, j, -one}, {j, i, -one}});
  EXPECT_LT(PreconditionAMG<double>(device_matrix(A), options.amg).summary().operator_complexity(), 5);
  EXPECT_LE(iterations_for(model_of(A), options), limit_for({7, 7}));
}

TEST_P(MultigridCases, ThatOverflowAreRefused) {
  const auto matrix = device_matrix(tridiagonal(500, -1e60, 1, -1));
  EXPECT_TRUE(
      throws<SetupError>("overflowed", [&] { return Solver<double>(matrix, options.set("precision", "float")); }));
}

TEST(MultigridSymmetry, OnceLostMakesARefreshStartAnew) {
  auto matrix = device_matrix(convection(30));
  HostMatrix symmetric = convection(30);
  for (Entry& entry : symmetric.entries) entry.value = entry.row == entry.column ? 4 : -1;
  matrix.update_values(values_of(symmetric));
  PreconditionAMG<double> amg(matrix);
  EXPECT_EQ(amg.summary().smoother, Smoother::chebyshev);
  matrix.update_values(values_of(convection(30)));
  amg.refresh();
  EXPECT_EQ(vmult(amg, integers(900)), vmult(PreconditionAMG<double>(matrix), integers(900)));
}

TEST_P(MultigridCases, NegatedGiveTheNegatedCycle) {
  const HostMatrix A = from_gallery("tets:8").A;
  const Numbers r = integers(A.m);
  const PreconditionAMG<double> of_negative(device_matrix(scaled(A, -1)), options.amg);
  const PreconditionAMG<double> of_positive(device_matrix(A), options.amg);
  EXPECT_EQ(vmult(of_negative, r), scaled(vmult(of_positive, r), -1));
}

TEST_P(MultigridCases, WithADenseRowAndColumnStaySparse) {
  for (const int side : {20, 40}) {
    HostMatrix A = disconnected(laplacian(side), diagonal_matrix({1}));
    const int hub = A.m - 1;
    const double tie = 0.01;
    for (int row = 0; row < hub; ++row)
      A.entries.insert(A.entries.end(), {{row, row, tie}, {row, hub, -tie}, {hub, row, -tie}, {hub, hub, tie}});
    EXPECT_LE(iterations_for(model_of(A), options), limit_for({9, 9})) << side;
    EXPECT_LT(PreconditionAMG<double>(device_matrix(A), options.amg).summary().operator_complexity(), 3) << side;
  }
}

TEST_P(MultigridCases, WithOneOutlyingEigenvalueKeepChebyshevConvergent) {
  // A sliver ties a few unknowns, which gives D⁻¹A one local eigenvector, of an eigenvalue between 2 and their number.
  for (const auto& [corners, stiffness] : {std::pair(3, 5.0), {3, 1e4}, {4, 3.0}, {8, 1.0}, {8, 1e4}}) {
    SCOPED_TRACE(testing::Message() << corners << " corners of stiffness " << stiffness);
    HostMatrix A = laplacian(40);
    Numbers error(A.m);
    const auto corner = [](int k) { return 810 + k / 2 * 40 + k % 2; };
    for (int i = 0; i < corners; ++i) {
      error[corner(i)] = 1;
      for (int j = 0; j < corners; ++j) A.entries.push_back({corner(i), corner(j), stiffness});
    }
    const PreconditionAMG<double> amg(device_matrix(A), options.amg);
    ASSERT_EQ(amg.summary().smoother, Smoother::chebyshev);
    for (int cycle = 0; cycle < 8; ++cycle) {
      const Numbers next = plus(error, -1, vmult(amg, multiply(A, error)));
      ASSERT_LT(dot(multiply(A, next), next).real(), dot(multiply(A, error), error).real()) << "cycle " << cycle;
      error = next;
    }
  }
}

TEST_P(MultigridCases, WithAZeroDiagonalBlockAreRefusedAndLeftToAnotherMethod) {
  HostMatrix stokes = disconnected(laplacian(12), {20, 20, {}});
  for (int k = 0; k < 20; ++k)
    for (const int sign : {-1, 1})
      stokes.entries.insert(stokes.entries.end(),
                            {{144 + k, 7 * k + 1 + sign, 1.0 * sign}, {7 * k + 1 + sign, 144 + k, 1.0 * sign}});
  EXPECT_TRUE(throws<SetupError>("row 144", [&] { return Solver<double>(device_matrix(stokes), options); }));
  options.set("preconditioner", "auto").set("solver", "auto");
  EXPECT_EQ(Solver<double>(device_matrix(stokes), options).hierarchy(), nullptr);
  iterations_for(model_of(stokes), options);
}

class DirichletRows : public testing::TestWithParam<Dirichlet> {
 protected:
  void expect_as_if_reduced(const Model& model, const RowSet& fixed) const {
    const Model kept = constrained(model, fixed, GetParam());
    Vector<double> x(kept.A.m);
    const Report report = solve(model_matrix(kept), x, device_vector(kept.b), options);
    EXPECT_TRUE(report.converged()) << report;
    EXPECT_TRUE(is_near(numbers(x), integers(kept.A.m), 1e-4));  // no condition number here passes 1e4
    EXPECT_LE(report.iterations, 1.2 * iterations_for(reduced(model, fixed), options) + 2);
  }

  Options options = multigrid_with(GetParam() == Dirichlet::columns_kept ? "gmres" : "cg");
};
INSTANTIATE_TEST_SUITE_P(Each, DirichletRows,
                         testing::Values(Dirichlet::stored_zeros, Dirichlet::penalty, Dirichlet::columns_kept));

TEST_P(DirichletRows, CostAScalarProblemFewIterations) {
  const RowSet walls = [](int row) { return row % 32 % 31 == 0 || row / 32 % 31 == 0; };
  for (const char* coarsening : {"auto", "classical"})
    for (const char* precision : {"double", "float"}) {
      SCOPED_TRACE(testing::Message() << coarsening << " in " << precision);
      options.set("amg.coarsening", coarsening).set("amg.precision", precision);
      expect_as_if_reduced(model_of(insulated_laplacian(32)), walls);
    }
}

TEST_P(DirichletRows, CostASolidFewIterations) {
  const Model solid = free_truss(7, 3);
  for (const char* precision : {"double", "float"}) {
    SCOPED_TRACE(precision);
    options.set("amg.precision", precision);
    expect_as_if_reduced(solid, first_face(solid));
  }
}

TEST_P(DirichletRows, MayFixSingleComponentsOfANode) {
  const Model solid = free_truss(7, 3);
  // Each of three faces slides in its own plane. Coordinate k is the one along row k's displacement.
  const RowSet rollers = [&](int row) { return solid.coordinates[row] == 0; };
  EXPECT_LE(iterations_for(constrained(solid, rollers, GetParam()), options), limit_for({8, 9}));
}

}  // namespace
}  // namespace kola::test
