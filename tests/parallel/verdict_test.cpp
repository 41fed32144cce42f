// Verdicts and causes are the same however the rows are shared.
#include "sharing.hpp"
#include "support/awkward_systems.hpp"
#include "support/meshes.hpp"

namespace kola::test {
namespace {

TEST(SharedVerdicts, AreThoseOfOneRank) {
  for (unsigned seed = 1; seed <= 2 * static_cast<unsigned>(Awkwardness::count); ++seed) {
    const AwkwardSystem system = awkward_system(seed, Field::real, false);
    if (!system.has_no_solution() && !system.is_solvable()) continue;
    for_each_sharing([&](const Sharing& sharing) {
      const auto [report, x] = shared_solve(shared_matrix(sharing, system.A), system.b);
      EXPECT_EQ(report.cause, system.is_solvable() ? Cause::none : Cause::singular) << seed << '\n' << report;
      EXPECT_NEAR(report.residual, residual_norm(system.A, x, system.b), 1e-2 * report.residual) << seed;
    });
  }
}

TEST(SharedVerdicts, NameARotationAndGiveItsVector) {
  const Model truss = free_truss(12, 2);
  const RowSet pin = [](int row) { return row < 2; };
  const HostMatrix A = constrained(truss, pin, Dirichlet::columns_kept).A;
  Numbers b(A.m);
  b.back() = 1;
  for (Sharing sharing : sharings()) {
    sharing.node_size = 2;
    auto matrix = shared_matrix(sharing, A);
    const auto first = truss.coordinates.begin() + sharing.first(A.m);
    matrix.set_coordinates(std::vector<double>(first, first + sharing.count(A.m)), 2);
    Solver<double> solver(matrix);
    Vector<double> x(matrix.domain());
    const Report report = solver.solve(x, shared_vector(matrix.range(), b));
    EXPECT_TRUE(mentions(report, "a rotation about z")) << sharing.name;
    ASSERT_NE(solver.free_motion(), nullptr);
    const Numbers motion = gathered(*solver.free_motion());
    EXPECT_EQ(motion.at(report.free_row.value_or(-1)), 1.0);
    EXPECT_LT(norm(multiply(A, motion)), 1e-6 * norm(motion));
  }
}

TEST(SharedVerdicts, NameTheCallersRowPastEmptyOnes) {
  HostMatrix A = disconnected({9, 9, {}}, tridiagonal(12, -1, 2, -1));
  A.entries.push_back({17, 17, -2});
  for_each_sharing([&](const Sharing& sharing) {
    const Options options = Options().set("preconditioner", "jacobi");
    EXPECT_TRUE(throws<SetupError>("row 17 ", [&] { return Solver<double>(shared_matrix(sharing, A), options); }));
  });
}

TEST(SharedVerdicts, EndOnAllRanksWhenTheTimeIsUpOnOne) {
  const HostMatrix A = laplacian(20);
  Options options;
  options.control.time_limit = own_rank() == rank_count() - 1 ? 0 : 1000;
  EXPECT_EQ(shared_solve(shared_matrix(even_sharing(), A), integers(A.m), options).report.cause, Cause::time_limit);
}

}  // namespace
}  // namespace kola::test
