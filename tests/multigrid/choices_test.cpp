// What multigrid makes of the options that are left automatic.
#include "device/runtime.hpp"
#include "support/multigrid.hpp"

namespace kola::test {
namespace {

/// The five-point Laplacian with an upwinded wind along its rows, of cell Péclet number `peclet(row)`.
template <class Peclet>
HostMatrix in_wind(int side, const Peclet& peclet) {
  HostMatrix A = laplacian(side);
  for (Entry& entry : A.entries) {
    if (entry.column == entry.row) entry.value += peclet(entry.row);
    if (entry.column == entry.row - 1) entry.value -= peclet(entry.row);
  }
  return A;
}

HostMatrix in_even_wind(int side, double peclet) {
  return in_wind(side, [peclet](int) { return peclet; });
}

HierarchySummary choices_for(const Model& model) { return PreconditionAMG<double>(model_matrix(model)).summary(); }

TEST(MultigridChoices, OfCoarseningFollowThePecletNumber) {
  for (const auto& [peclet, coarsening] : {std::pair(0.0, Coarsening::aggregation),
                                           {0.1, Coarsening::mixed},
                                           {2.6, Coarsening::mixed},
                                           {2.8, Coarsening::classical},
                                           {100.0, Coarsening::classical}}) {
    const Model model = model_of(in_even_wind(60, peclet));
    EXPECT_EQ(choices_for(model).coarsening, coarsening) << peclet;
    EXPECT_LE(iterations_for(model, multigrid_with("bicgstab")), limit_for({5, 12})) << peclet;
  }
}

// The wind crosses the strong direction, so aggregates are long and the coarse levels far from diagonally dominant.
TEST(MultigridChoices, OfMixedCoarseningBearAWindThatOnlyAnisotropyHides) {
  constexpr int side = 120;
  HostMatrix A = laplacian(side);
  for (Entry& entry : A.entries) {
    const int step = entry.column - entry.row;
    entry.value = step == 0 ? 22 : std::abs(step) == side ? -10 + 2.0 * step / side : -1 + 1.0 * step;
  }
  EXPECT_EQ(choices_for(model_of(A)).coarsening, Coarsening::mixed);
  EXPECT_LE(iterations_for(model_of(A), multigrid_with("bicgstab")), limit_for({5, 12}));
}

TEST(MultigridChoices, OfCoarseningNoticeOneConvectiveRow) {
  const HostMatrix A = in_wind(100, [](int row) { return row == 5050 ? 20 : 0.5; });
  EXPECT_EQ(choices_for(model_of(A)).coarsening, Coarsening::classical);
}

TEST(MultigridChoices, OfCoarseningNoticeAWindWithoutDiffusionAlongIt) {
  constexpr int side = 30;
  HostMatrix across = laplacian(side);
  for (Entry& entry : across.entries) {
    const int step = entry.column - entry.row;
    entry.value = step == 0 ? 2.002 : std::abs(step) == side ? -1 : -0.001 + 0.1 * step;
  }
  EXPECT_EQ(choices_for(model_of(across)).coarsening, Coarsening::classical);

  HostMatrix one_way = part_of(laplacian(side), std::greater_equal<>());
  for (Entry& entry : one_way.entries) entry.value = entry.row == entry.column ? 3.1 : -1;
  EXPECT_EQ(choices_for(model_of(one_way)).coarsening, Coarsening::classical);
}

TEST(MultigridChoices, OfAScalarCoarseningIgnoreTheModes) {
  const Model solid = from_gallery("elasticity:4");
  for (const char* coarsening : {"classical", "mixed"}) {
    const AMGOptions options = Options().set("amg.coarsening", coarsening).amg;
    EXPECT_EQ(vmult(PreconditionAMG<double>(model_matrix(solid), options), solid.b),
              vmult(PreconditionAMG<double>(device_matrix(solid.A), options), solid.b));
  }
}

TEST(MultigridChoices, AreMadeAnewByARefreshOnceConvectionDominates) {
  auto matrix = device_matrix(in_even_wind(30, 1));
  PreconditionAMG<double> amg(matrix);
  ASSERT_EQ(amg.summary().coarsening, Coarsening::mixed);
  matrix.update_values(values_of(in_even_wind(30, 10)));
  amg.refresh();
  EXPECT_EQ(amg.summary().coarsening, Coarsening::classical);
  EXPECT_EQ(vmult(amg, integers(900)), vmult(PreconditionAMG<double>(matrix), integers(900)));
}

TEST(MultigridChoices, OfSmootherSuitTheMatrixAndTheProcessor) {
  const bool is_in_turn = !detail::takes_gpu_paths && detail::runs_on_one_thread(Context());
  EXPECT_EQ(choices_for(model_of(laplacian(12))).smoother, Smoother::chebyshev);
  EXPECT_EQ(choices_for(model_of(convection(12))).smoother, is_in_turn ? Smoother::gauss_seidel : Smoother::l1_jacobi);
  EXPECT_EQ(choices_for(model_of(dominant(in_blocks(laplacian(8), 2)))).smoother, Smoother::multistage);
}

TEST(MultigridChoices, OfPrecisionFollowTheSize) {
  EXPECT_FALSE(choices_for(model_of(laplacian(12))).single_precision);
  EXPECT_TRUE(choices_for(from_gallery("elasticity:8")).single_precision);
}

/// An insulated square that loses this much heat through one of its sides.
HostMatrix barely_cooled(int side, double loss) {
  HostMatrix A = insulated_laplacian(side);
  for (int row = 0; row < side; ++row) A.entries.push_back({row, row, loss});
  return A;
}

// The constant's energy is 1e-7 of its mass, or 1e-12.
TEST(MultigridChoices, OfPrecisionKeepAFaintDirectionWhoseEnergyFloatHasRight) {
  Model model = model_of(barely_cooled(200, 8e-5));
  for (Number& load : model.b) load += 1e-3;
  EXPECT_TRUE(choices_for(model).single_precision);
  EXPECT_LE(iterations_for(model), iterations_for(model, multigrid_with("cg").set("precision", "double")) + 2);
  EXPECT_FALSE(choices_for(model_of(barely_cooled(200, 8e-10))).single_precision);
}

TEST(MultigridChoices, OfPrecisionTakeNoRoundingErrorForTheEnergyOfAFloatingBody) {
  for (const double conductivity : {1.0, 0.1, 0.3, 0.7}) {
    const Model model = model_of(disconnected(scaled(insulated_laplacian(200), conductivity), laplacian(20)));
    EXPECT_FALSE(choices_for(model).single_precision) << conductivity;
  }
}

TEST(MultigridChoices, OfSmootherNoticeAWindThatIsNotUpwinded) {
  HostMatrix central = laplacian(40);
  for (Entry& entry : central.entries)
    entry.value += std::abs(entry.column - entry.row) == 1 ? 4.0 * (entry.column - entry.row) : 0;
  const Smoother of_upwinded = choices_for(model_of(in_even_wind(40, 100))).smoother;
  const HierarchySummary summary = choices_for(model_of(central));
  EXPECT_NE(of_upwinded, Smoother::multistage);
  EXPECT_EQ(summary.smoother, of_upwinded == Smoother::gauss_seidel ? of_upwinded : Smoother::multistage);
  EXPECT_EQ(summary.sweeps, of_upwinded == Smoother::gauss_seidel ? 1 : 2);
}

}  // namespace
}  // namespace kola::test
