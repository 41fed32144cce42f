// Constraints, null spaces, guesses and upkeep on several ranks.
#include "sharing.hpp"
#include "support/constraints.hpp"
#include "support/meshes.hpp"

namespace kola::test {
namespace {

TEST(SharedConstraints, MayComeFromAnyRankAndChainAcrossRanks) {
  const ConstraintList whole = mixed_constraints();
  const HostMatrix A = dominant(laplacian(6));
  const Numbers x = integers(A.n);
  for_each_sharing([&](const Sharing& sharing) {
    std::vector<int> ghosts;
    for (int unknown = A.n - 1; unknown >= 0; --unknown)
      if (!sharing.owns(unknown, A.n)) ghosts.push_back(unknown);
    const std::vector<int> global = owned_then(sharing, A.n, ghosts);
    const auto local = [&](int unknown) {
      return static_cast<int>(std::find(global.begin(), global.end(), unknown) - global.begin());
    };
    ConstraintList own;
    for (std::size_t c = sharing.rank(); c < whole.constrained.size(); c += rank_count()) {
      std::vector<std::pair<int, Number>> terms;
      for (int k = whole.offsets[c]; k < whole.offsets[c + 1]; ++k)
        terms.emplace_back(local(whole.masters[k]), whole.weights[k]);
      own.add(local(whole.constrained[c]), terms, whole.inhomogeneities[c]);
    }
    const Partition unknowns = sharing.partition(A.n).with_ghosts(ghosts);
    AffineConstraints<double> constraints(unknowns, own.constrained, own.offsets, own.masters, scalars(own.weights));
    constraints.set_inhomogeneities(scalars(own.inhomogeneities));

    const auto matrix = shared_matrix(sharing, A);
    EXPECT_EQ(shared_vmult(constraints.condensed(matrix), x), multiply(whole.condensed(A), x));
    auto vector = shared_vector(unknowns, x);
    constraints.condense(vector);
    EXPECT_EQ(gathered(vector), whole.condensed(A, x));
    vector = shared_vector(unknowns, x);
    constraints.distribute(vector);
    EXPECT_EQ(gathered(vector), whole.distributed(x));
  });
}

TEST(SharedSequences, ProjectGuessesAndANullspaceWhileTheMatrixChanges) {
  const HostMatrix A = periodic_laplacian(16);
  const Numbers ones(A.n, 1);
  const Numbers expected = plus(integers(A.n), -dot(integers(A.n), ones) / dot(ones, ones), ones);
  for_each_sharing([&](const Sharing& sharing) {
    auto matrix = shared_matrix(sharing, A);
    matrix.set_nullspace({shared_vector(matrix.range(), ones)});
    Solver<double> solver(matrix);
    SolutionHistory<double> history;
    const auto b = shared_vector(matrix.range(), plus(multiply(A, expected), 2, ones));
    Vector<double> x(matrix.domain());
    for (const double factor : {1.0, 0.5, 0.25}) {
      const Report report = solver.solve(x, b, history);
      EXPECT_TRUE(report.converged());
      EXPECT_EQ(report.iterations <= 1, factor != 1);
      EXPECT_TRUE(is_near(gathered(x), scaled(expected, factor), 1e-6));
      matrix *= 2;
    }
  });
}

}  // namespace
}  // namespace kola::test
