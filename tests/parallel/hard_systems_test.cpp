#include "operator/matrix.hpp"
#include "sharing.hpp"
#include "support/meshes.hpp"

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
