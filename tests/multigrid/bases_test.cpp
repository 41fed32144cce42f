// Stretched, hierarchical and discontinuous elements, and a caller's own levels.
#include "support/bases.hpp"
#include "support/dense_oracles.hpp"
#include "support/multigrid.hpp"

namespace kola::test {
namespace {

GlobalIndex second_level_of(const HostMatrix& A) {
  return PreconditionAMG<double>(device_matrix(A)).summary().levels[1].rows;
}

/// Over sixteen times the rows.
void expect_flat(const HostMatrix& small, const HostMatrix& large) {
  const int few = iterations_for(model_of(small));
  const int many = iterations_for(model_of(large));
  EXPECT_LE(many, 1.4 * few);
  EXPECT_LT(3 * many, iterations_for(model_of(large), Options().set("preconditioner", "jacobi")));
}

TEST(BoundaryLayers, TakeHardlyMoreIterationsThanSquares) {
  for (const int columns : {100, 1000})
    EXPECT_LE(iterations_for(model_of(boundary_layer(columns, 20))),
              2 * iterations_for(model_of(hierarchical_laplacian(100, 1))));
}

TEST(HierarchicalBases, AreFirstCoarsenedToTheirVertices) {
  for (const int degree : {2, 4}) {
    const GlobalIndex vertices = second_level_of(hierarchical_laplacian(16, degree));
    EXPECT_LE(vertices, 16 * 17) << degree;
    EXPECT_GE(vertices, 16 * 17 - 2) << "no constant shows the two on the boundary next to the fixed side";
    expect_flat(hierarchical_laplacian(12, degree), hierarchical_laplacian(48, degree));
  }
}

TEST(DiscontinuousBases, AreFirstCoarsenedToOneConstantAnElement) {
  for (const int degree : {1, 2}) {
    EXPECT_EQ(second_level_of(discontinuous_laplacian(15, degree)), 15 * 15) << degree;
    expect_flat(discontinuous_laplacian(15, degree), discontinuous_laplacian(60, degree));
  }
}

TEST(Bases, WithALowOrderSpaceMakeAutoChooseMultigrid) {
  for (const HostMatrix& A : {hierarchical_laplacian(16, 3), discontinuous_laplacian(15, 1)})
    EXPECT_EQ(truthful_solve(A, integers(A.m), Options().set("auto.direct", "false")).report.preconditioner, "amg");
}

TEST(BlockSmoothers, KeepTheCycleHermitianAndDefinite) {
  for (const HostMatrix& A : {boundary_layer(15, 16), hierarchical_laplacian(5, 3), discontinuous_laplacian(8, 1)}) {
    const PreconditionAMG<double> amg(device_matrix(A), deep_multigrid().amg);
    EXPECT_TRUE(is_hermitian_definite(matrix_of(A.m, [&](const Numbers& r) { return vmult(amg, r); }), 1e-10));
  }
}

int iterations_under(const LinearOperator<double>& cycle, const HostMatrix& A) {
  const Numbers b = integers(A.m);
  Vector<double> x(A.m);
  const Report report = SolverCG<double>().solve(device_matrix(A), x, device_vector(b), cycle);
  EXPECT_TRUE(has_solved(report, A, numbers(x), b));
  return report.iterations;
}

TEST(GivenProlongations, MakeGeometricMultigridThatIsRefreshed) {
  const HostMatrix A = laplacian(63);
  auto matrix = device_matrix(A);
  PreconditionMG<double> cycle(matrix,
                               {device_matrix(bilinear_prolongation(31)), device_matrix(bilinear_prolongation(15))});
  EXPECT_EQ(cycle.summary().levels[0].rows, 15 * 15);
  EXPECT_LE(iterations_under(cycle, A), 10);
  const Numbers before = vmult(cycle, integers(A.m));
  matrix.update_values(values_of(scaled(A, 4)));
  cycle.refresh();
  EXPECT_TRUE(is_near(scaled(vmult(cycle, integers(A.m)), 4), before, 1e-12));
}

TEST(GivenProlongations, PassTheHintsOn) {
  const Model solid = free_truss(31, 2);
  const PreconditionMG<double> cycle(model_matrix(solid), {device_matrix(bilinear_prolongation(15, 2))});
  EXPECT_EQ(cycle.summary().levels[1].block_size, 3);
}

TEST(GivenProlongations, MustFit) {
  const auto P = device_matrix(bilinear_prolongation(3));
  EXPECT_TRUE(throws<UsageError>("49 by 9", [&] { return PreconditionMG<double>(device_matrix(laplacian(8)), {P}); }));
  const auto A = device_matrix(laplacian(7));
  EXPECT_TRUE(throws<UsageError>("level of 16 rows", [&] {
    return PreconditionMG<double>({{A, PreconditionJacobi<double>(A), P}}, device_matrix(laplacian(4)));
  }));
}

}  // namespace
}  // namespace kola::test
