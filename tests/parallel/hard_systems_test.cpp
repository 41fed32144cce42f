#include "operator/matrix.hpp"
#include "sharing.hpp"
#include "support/coupled_systems.hpp"

namespace kola::test {
namespace {

void expect_to_solve(const HostMatrix& A, const Numbers& b, const Options& options, const char* preconditioner,
                     int most) {
  for_each_sharing([&](const Sharing& sharing) {
    const auto [report, x] = shared_solve(shared_matrix(sharing, A), b, options);
    EXPECT_TRUE(has_solved(report, A, x, b));
    EXPECT_EQ(report.preconditioner, preconditioner);
    EXPECT_LE(report.iterations, most);
  });
}

TEST(SharedHardSystems, OfTwoFieldsTakeFewIterations) {
  const Model model = from_gallery("stokes:3");
  expect_to_solve(model.A, model.b, {}, "schur", 40);
  expect_to_solve(model.A, model.b, Options().set("solver", "minres"), "schur", 80);
}

/// Through refreshes.
void expect_to_solve(const Coupled& system, Options options, const char* preconditioner, int most, int node_size = 1) {
  options.auto_direct = false;
  options.upkeep = Upkeep::refresh;
  for_each_sharing([&](Sharing sharing) {
    sharing.node_size = node_size;
    auto matrix = shared_matrix(sharing, system.A);
    const auto first = system.fields.begin() + sharing.first(system.A.m);
    matrix.set_fields(std::vector<int>(first, first + sharing.count(system.A.m)));
    Solver<double> solver(matrix, options);
    for (const double factor : {1, 2}) {
      matrix *= factor;
      Vector<double> x(matrix.domain());
      const Report report = solver.solve(x, shared_vector(matrix.range(), system.load()));
      EXPECT_TRUE(has_solved(report, scaled(system.A, factor), gathered(x), system.load()));
      EXPECT_EQ(report.preconditioner, preconditioner);
      EXPECT_EQ(report.upkeep, Upkeep::refresh);
      EXPECT_LE(report.iterations, most);
    }
  });
}

TEST(SharedHardSystems, LoseTheirConstraintsWhicheverRankHoldsThem) {
  Coupled system = tied_trusses(6);
  for (int row = 0; row < 6; ++row) system.constrain({{row % 3, 1}, {30 + row % 3, -1}}, 1);
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<std::pair<int, Number>> mean(150);
    for (int node = 0; node < 150; ++node) mean[node] = {3 * node + axis, 1};
    system.constrain(mean, 1);
  }
  expect_to_solve(system, {}, "constraints", 32, 3);
}

TEST(SharedHardSystems, BearConvectionAndAnyNumberOfFields) {
  Flow flow;
  flow.viscosity = 0.01;
  flow.speed = 1;
  expect_to_solve(cavity(24, flow), {}, "schur", 48);
  expect_to_solve(consolidation(20, 1e-3), {}, "schur", 42);
  Options split = Options().set("preconditioner", "split").set("split.form", "schur").set("split.blocks", "0+1,2");
  expect_to_solve(cavity(20, {}), split.set("split.0.preconditioner", "split"), "schur", 26);
}

TEST(SharedHardSystems, LoseTheirSecondFieldOnlyIfNoRankNamesARow) {
  const HostMatrix A = laplacian(4);
  for_each_sharing([&](const Sharing& sharing) {
    auto matrix = shared_matrix(sharing, A);
    matrix.set_second_field(std::vector<int>(sharing.owns(0, A.m) ? 1 : 0));
    EXPECT_TRUE(matrix.storage()->hints().second_field != nullptr);
    matrix.set_second_field({});
    EXPECT_TRUE(matrix.storage()->hints().second_field == nullptr);
  });
}

TEST(SharedHardSystems, AreScaledAndReorderedWithinEachRank) {
  HostMatrix A = convection(12);
  for (Entry& entry : A.entries) entry.value *= std::ldexp(1.0, entry.row % 5 + 2 * (entry.column % 7));
  const Numbers b = multiply(A, integers(A.m));
  expect_to_solve(A, b, Options().set("preconditioner", "ilut").set("ilut.overlap", "1"), "ilut", 20);
  expect_to_solve(A, b, Options().set("preconditioner", "ilu").set("ilu.level", "2").set("equilibrate", "true"), "ilu",
                  30);
}

TEST(SharedHardSystems, WhoseRowsWouldHaveToChangeRanksAreSolvedDirectly) {
  HostMatrix A = dominant(laplacian(8));
  for (Entry& entry : A.entries) entry.row = A.m - 1 - entry.row;
  expect_to_solve(A, integers(A.m), Options().set("solver", "direct"), "lu", 1);
  const auto [report, x] = shared_solve(shared_matrix(even_sharing(), A), integers(A.m));
  EXPECT_TRUE(has_solved(report, A, x, integers(A.m)));
  EXPECT_EQ(report.preconditioner, rank_count() == 1 ? "ilut" : "lu");
}

}  // namespace
}  // namespace kola::test
