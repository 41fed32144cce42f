#include <cmath>

#include "parallel/sharing.hpp"
#include "support/bases.hpp"
#include "support/dense_oracles.hpp"
#include "support/multigrid.hpp"

namespace kola::test {
namespace {

std::vector<double> own_coordinates(const Partition& rows, const Model& model) {
  const auto first = model.coordinates.begin() + rows.first_owned() / model.node_size * model.dimension;
  return {first, first + rows.locally_owned_size() / model.node_size * model.dimension};
}

/// With whole nodes, and the model's coordinates if it has any.
template <class Scalar = double>
SparseMatrix<Scalar> shared_model(Sharing sharing, const Model& model) {
  sharing.node_size = model.node_size;
  auto matrix = shared_matrix<Scalar>(sharing, model.A);
  if (!model.coordinates.empty()) matrix.set_coordinates(own_coordinates(matrix.range(), model), model.dimension);
  return matrix;
}

/// Of a solve from zero, which is expected to succeed.
template <class Scalar>
int shared_iterations(const SparseMatrix<Scalar>& matrix, const Model& model,
                      const Options& options = multigrid_with("cg")) {
  const auto [report, x] = shared_solve(matrix, model.b, options);
  EXPECT_TRUE(has_solved(report, model.A, x, model.b));
  return report.iterations;
}

/// Keeps coarse levels on all ranks for as long as it can.
Options without_gathering(Options options) { return options.set("amg.gather_size", "0"); }

TEST(SharedIterations, ExceedThoseOfOneRankByAFifthAtMost) {
  if (rank_count() == 1) GTEST_SKIP() << "one rank is the reference";
  for (const char* problem : {"poisson:24", "tets:18", "elasticity:9"}) {
    const Model model = from_gallery(problem);
    int serial = own_rank() == 0 ? iterations_for(model) : 0;
    MPI_Bcast(&serial, 1, MPI_INT, 0, MPI_COMM_WORLD);
    EXPECT_LE(shared_iterations(shared_model(even_sharing(), model), model), (6 * serial + 4) / 5) << problem;
  }
}

TEST(SharedIterations, OfAnyNumberingMeshAndBasisExceedThoseOfOneRankByAQuarterAtMost) {
  const Model solid = from_gallery("elasticity:9");
  for (const Model& model : {Renumbered(solid, on_rollers(solid)).system, model_of(hierarchical_laplacian(24, 3)),
                             model_of(discontinuous_laplacian(24, 1)), from_gallery("rubber:8")}) {
    int serial = own_rank() == 0 ? iterations_for(model) : 0;
    MPI_Bcast(&serial, 1, MPI_INT, 0, MPI_COMM_WORLD);
    EXPECT_LE(shared_iterations(shared_model(even_sharing(), model), model), (5 * serial + 3) / 4) << model.A.m;
  }
}

TEST(SharedProlongations, GiveTheCycleOfOneRank) {
  const HostMatrix A = laplacian(19);
  const Numbers b = integers(A.m);
  const auto matrix = shared_matrix<double>(even_sharing(), A);
  const PreconditionMG<double> cycle(matrix, {shared_matrix<double>(even_sharing(), bilinear_prolongation(9))});
  const PreconditionMG<double> serial(device_matrix(A), {device_matrix(bilinear_prolongation(9))});
  EXPECT_TRUE(is_near(shared_vmult(cycle, b), vmult(serial, b), 1e-10));
}

class SharedCycles : public testing::TestWithParam<Recipe> {
 protected:
  Options options = without_gathering(GetParam().options);
};
INSTANTIATE_TEST_SUITE_P(Each, SharedCycles, testing::ValuesIn(multigrids()), testing::PrintToStringParamName());

TEST_P(SharedCycles, Converge) {
  const Model diffusion = model_of(laplacian(14));
  const Model wind = model_of(convection(14));
  EXPECT_LE(shared_iterations(shared_model(uneven_sharing(), diffusion), diffusion, options.set("solver", "cg")),
            limit_for({9, 10}));
  options.set("solver", "gmres").set("amg.precision", "float");
  EXPECT_LE(shared_iterations(shared_model(sharings().back(), wind), wind, options), limit_for({13, 13}));
  EXPECT_LE(shared_iterations(shared_model(even_sharing(), wind), wind, options), limit_for({14, 14}));
}

TEST_P(SharedCycles, AreHermitianAndDefiniteIfTheMatrixIs) {
  using Scalar = std::conditional_t<KOLA_WITH_COMPLEX != 0, Complex, double>;
  const HostMatrix A = definite(nine_point_laplacian(5), field_of<Scalar>);
  const PreconditionAMG<Scalar> amg(shared_matrix<Scalar>(uneven_sharing(), A), options.amg);
  EXPECT_TRUE(is_hermitian_definite(matrix_of(A.m, [&](const Numbers& r) { return shared_vmult(amg, r); }),
                                    100 * epsilon_of<double>));
}

class SharedMultigrid : public testing::TestWithParam<const char*> {
 protected:
  Options options = deep_multigrid().set("solver", "cg").set("amg.coarsening", GetParam());
};
INSTANTIATE_TEST_SUITE_P(Each, SharedMultigrid, testing::Values("aggregation", "classical"),
                         [](const auto& coarsening) { return std::string(coarsening.param); });

TEST_P(SharedMultigrid, ConvergesHoweverTheRowsAreShared) {
  const Model model = model_of(laplacian(16));
  for_each_sharing([&](const Sharing& sharing) {
    EXPECT_LE(shared_iterations(shared_model(sharing, model), model, without_gathering(options)), limit_for({9, 9}));
  });
}

TEST_P(SharedMultigrid, ConvergesIfARankHasNoNeighboursOrNothingToCoarsen) {
  const Sharing sharing = even_sharing();
  for (const HostMatrix& apart : {laplacian(8), diagonal_matrix(Numbers(64, 3))}) {
    const Model model = model_of(disconnected(apart, tridiagonal(64 * (rank_count() - 1), -1, 2, -1)));
    EXPECT_LE(shared_iterations(shared_model(sharing, model), model, without_gathering(options)), limit_for({9, 10}));
  }
}

TEST_P(SharedMultigrid, ConvergesOnSingularButConsistentSystems) {
  for (const char* precision : {"double", "float"})
    for (const HostMatrix& A :
         {periodic_laplacian(14), disconnected(insulated_laplacian(12), insulated_laplacian(7))}) {
      const Model model = model_of(A);
      options.set("amg.precision", precision);
      EXPECT_LE(shared_iterations(shared_model(uneven_sharing(), model), model, without_gathering(options)),
                limit_for({9, 9}))
          << A.m << " rows in " << precision;
    }
}

TEST_P(SharedMultigrid, GathersLevelsWithFewRowsARank) {
  const Model model = model_of(laplacian(32));
  const auto matrix = shared_model(even_sharing(), model);
  for (const int gather_size : {0, 20, 100, 100000}) {
    SCOPED_TRACE(gather_size);
    options.amg.gather_size = gather_size;
    const HierarchySummary summary = PreconditionAMG<double>(matrix, options.amg).summary();
    ASSERT_GT(summary.levels.size(), 2U);
    EXPECT_EQ(summary.levels[0].rows, 1024);
    EXPECT_EQ(summary.levels[0].entries, 1024 + 4 * 32 * 31);
    EXPECT_EQ(summary.levels[0].ranks, rank_count());
    EXPECT_TRUE(gather_size > 20 || summary.levels[1].ranks == rank_count()) << summary;
    EXPECT_EQ(summary.levels.back().ranks, 1);
    for (std::size_t depth = 1; depth < summary.levels.size(); ++depth) {
      const HierarchySummary::Level& level = summary.levels[depth];
      EXPECT_LE(level.ranks, summary.levels[depth - 1].ranks);
      EXPECT_TRUE(level.ranks == 1 || level.rows >= gather_size * level.ranks) << summary;
    }
    EXPECT_LE(shared_iterations(matrix, model, options), limit_for({9, 9}));
  }
}

TEST_P(SharedMultigrid, RefreshesAtEachLevelOfReuse) {
  const Sharing sharing = uneven_sharing();
  const HostMatrix A = nine_point_laplacian(14);
  HostMatrix B = scaled(A, 100);
  for (Entry& entry : B.entries) entry.value *= entry.row == entry.column ? 1 + entry.row % 5 / 16.0 : 1;
  const Numbers r = integers(A.m);
  options.amg.gather_size = 5;
  for (const Reuse reuse : {Reuse::nothing, Reuse::patterns, Reuse::interpolation}) {
    SCOPED_TRACE(static_cast<int>(reuse));
    auto matrix = shared_matrix(sharing, A);
    PreconditionAMG<double> amg(matrix, options.amg);
    matrix *= 8;
    amg.refresh(reuse);
    EXPECT_EQ(shared_vmult(amg, r), shared_vmult(PreconditionAMG<double>(matrix, options.amg), r));

    matrix.update_values(scalars(own_rows(sharing, B).values));
    amg.refresh(reuse);
    Numbers error = r;
    for (int cycle = 0; cycle < 10; ++cycle) error = plus(error, -1, shared_vmult(amg, multiply(B, error)));
    EXPECT_LT(norm(error), 1e-2 * norm(r));
  }
}

TEST(SharedSolids, ConvergeHoweverTheNodesAreShared) {
  for (const Model& solid : {from_gallery("elasticity:4"), clamped(free_truss(12, 2))})
    for_each_sharing([&](const Sharing& sharing) {
      const Options options = multigrid_with("cg").set("amg.coarse_size", "20").set("amg.gather_size", "10");
      EXPECT_LE(shared_iterations(shared_model(sharing, solid), solid, options), limit_for({13, 13}));
    });
}

TEST(SharedSolids, MayEndInTheSparseDirectSolve) {
  const Model solid = from_gallery("elasticity:8");
  const Options options = multigrid_with("cg").set("amg.coarse_size", "8000");
  EXPECT_EQ(shared_iterations(shared_model(uneven_sharing(), solid), solid, options), 1);
}

TEST(SharedSolids, ConvergeWithoutTheirZerosAndWithoutSupports) {
  for (Model solid : {free_truss(5, 3), free_frame(4)}) {
    solid.A = without_zeros(solid.A);
    EXPECT_LE(shared_iterations(shared_model(uneven_sharing(), solid), solid), limit_for({9, 10}));
  }
}

TEST(SharedSolids, TakeBadHintsOnOneRankForAnErrorOnAll) {
  const Model solid = from_gallery("elasticity:3");
  for_each_sharing([&](const Sharing& sharing) {
    auto matrix = shared_model(sharing, solid);
    const Partition& rows = matrix.range();
    std::vector<double> spoilt = own_coordinates(rows, solid);
    std::vector<double> too_few = spoilt;
    if (rows.owns(3 * 41)) {
      spoilt[3 * 41 - rows.first_owned()] = infinity;
      too_few.resize(too_few.size() - 3);
    }
    EXPECT_TRUE(throws<InputError>("node 41", [&] { matrix.set_coordinates(spoilt, 3); }));
    EXPECT_TRUE(throws<InputError>("coordinates for", [&] { matrix.set_coordinates(too_few, 3); }));
    const int dimension = own_rank() == rank_count() - 1 ? 4 : 3;
    EXPECT_TRUE(throws<UsageError>("not 4", [&] { matrix.set_coordinates(own_coordinates(rows, solid), dimension); }));

    Numbers mode(solid.A.m, 1);
    mode[123] = not_a_number;
    EXPECT_TRUE(throws<InputError>("123", [&] { matrix.set_near_nullspace({shared_vector(rows, mode)}); }));
    EXPECT_LE(shared_iterations(matrix, solid), limit_for({10, 11}));
  });
}

TEST(SharedSolids, AreRefusedOnAllRanksIfANodeIsSplit) {
  if (rank_count() == 1) GTEST_SKIP() << "one rank splits nothing";
  Sharing sharing = even_sharing();
  sharing.weights.back() = 13 - rank_count();  // a row each, and the rest of 12 for the last
  auto matrix = shared_matrix(sharing, tridiagonal(12, -1, 2, -1));
  const Options in_threes = multigrid_with("cg").set("amg.block_size", "3");
  EXPECT_TRUE(throws<OptionError>("amg.block_size", [&] { return Solver<double>(matrix, in_threes); }));
  EXPECT_TRUE(throws<InputError>(
      "split", [&] { matrix.set_coordinates(std::vector<double>(matrix.range().locally_owned_size()), 3); }));
}

TEST(SharedMultigridSetups, RefuseAZeroDiagonalOnOneRankOnAll) {
  HostMatrix A = laplacian(7);
  A.entries.push_back({41, 41, -4});
  for_each_sharing([&](const Sharing& sharing) {
    EXPECT_TRUE(throws<SetupError>("row 41", [&] { return PreconditionAMG<double>(shared_matrix(sharing, A)); }));
  });
}

}  // namespace
}  // namespace kola::test
