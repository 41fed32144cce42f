#include "sharing.hpp"
#include "support/meshes.hpp"

namespace kola::test {
namespace {

TEST(SharedLoadCases, TakeTheIterationsOfTheirColumns) {
  const HostMatrix A = laplacian(50);
  for (const char* preconditioner : {"amg", "ic", "lu"})
    for_each_sharing([&](const Sharing& sharing) {
      const auto matrix = shared_matrix(sharing, A);
      Solver<double> solver(matrix, Options().set("preconditioner", preconditioner));
      std::vector<Vector<double>> x, b;
      for (unsigned c = 0; c < 9; ++c) {
        b.push_back(shared_vector(matrix.range(), integers(A.m, Field::real, c + 1)));
        x.emplace_back(matrix.range());
      }
      const std::vector<Report> reports = solver.solve(x, b);
      for (std::size_t c = 0; c < b.size(); ++c) EXPECT_TRUE(has_solved(reports[c], A, gathered(x[c]), gathered(b[c])));
      EXPECT_NEAR(reports[8].iterations, solver.solve(x[8] = 0, b[8]).iterations, 1) << preconditioner;
    });
}

TEST(SharedModes, AreThoseOfOneRank) {
  const Model truss = free_truss(6, 3);
  const HostMatrix K = constrained(truss, first_face(truss), Dirichlet::columns_kept).A;
  const HostMatrix M = definite(tridiagonal(K.m, 1, 4, 1));
  for (const WantedModes& wanted : {WantedModes{7}, WantedModes{3, 0.1}}) {
    const Eigenpairs<double> alone = modes(device_matrix(K), device_matrix(M), wanted);
    for_each_sharing([&](Sharing sharing) {
      sharing.node_size = 3;
      const Eigenpairs<double> found = modes(shared_matrix(sharing, K), shared_matrix(sharing, M), wanted);
      EXPECT_TRUE(found.report.converged()) << found.report;
      for (int j = 0; j < wanted.count; ++j)
        EXPECT_NEAR(found.eigenvalues[j], alone.eigenvalues[j], 1e-9 * alone.eigenvalues[j]);
      const Numbers x = gathered(found.vectors[0]);
      EXPECT_NEAR(dot(x, multiply(M, x)).real(), 1, 1e-10);
    });
  }
}

}  // namespace
}  // namespace kola::test
