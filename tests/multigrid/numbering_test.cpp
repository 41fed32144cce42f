// A solid takes the iterations of its tidy form, however a code numbers it.
#include "support/bases.hpp"
#include "support/multigrid.hpp"

namespace kola::test {
namespace {

Model without_coordinates(Model model) {
  model.coordinates.clear();
  return model;
}

int iterations_with_fields(const Renumbered& solid, bool has_coordinates = true) {
  auto matrix = model_matrix(has_coordinates ? solid.system : without_coordinates(solid.system));
  matrix.set_fields(solid.fields);
  return iterations_with(matrix, solid.system);
}

class Numberings : public testing::Test {
 protected:
  Model solid = from_gallery("elasticity:10");
  int with_modes = iterations_for(model_with_load()) + 2;
  int with_translations = iterations_for(without_coordinates(model_with_load())) + 3;

  Model model_with_load() const {
    Model model = solid;
    model.b = model_of(solid.A).b;
    return model;
  }
};

TEST_F(Numberings, ByComponentOrOnRollersNeedOnlyCoordinates) {
  for (const std::vector<int>& rows : {by_component(solid), on_rollers(solid)}) {
    Renumbered renumbered(solid, rows);
    EXPECT_LE(iterations_for(renumbered.system), with_modes) << rows.size();
    EXPECT_LE(iterations_with_fields(renumbered), with_modes) << rows.size();
    renumbered.system.A = without_zeros(renumbered.system.A);
    EXPECT_LE(iterations_for(renumbered.system), with_modes) << rows.size();
  }
}

TEST_F(Numberings, WithoutAnyHintStillGiveTheTranslations) {
  for (const std::vector<int>& rows : {by_component(solid), on_rollers(solid)})
    EXPECT_LE(iterations_for(without_coordinates(Renumbered(solid, rows).system)), with_translations) << rows.size();
  for (const HostMatrix& A : {solid.A, Renumbered(solid, by_component(solid)).system.A})
    EXPECT_LE(iterations_for(model_of(without_zeros(A))), with_translations);
}

TEST_F(Numberings, InAnyOrderNeedTheFieldsAndSaySo) {
  const Renumbered renumbered(solid, shuffled(on_rollers(solid)));
  EXPECT_LE(iterations_with_fields(renumbered), with_modes);
  EXPECT_LE(iterations_with_fields(renumbered, /*has_coordinates=*/false), with_translations);
  Vector<double> x(renumbered.system.A.m);
  const Report report =
      solve(model_matrix(renumbered.system), x, device_vector(renumbered.system.b), multigrid_with("cg"));
  EXPECT_TRUE(mentions(report, "did not use the coordinates"));
}

TEST_F(Numberings, KeepTheKernelsOfBlocksAndAreRefreshed) {
  Model model = Renumbered(solid, on_rollers(solid)).system;
  auto matrix = model_matrix(model);
  PreconditionAMG<double> amg(matrix);
  EXPECT_EQ(amg.summary().levels[0].block_size, 3);
  const Numbers before = vmult(amg, model.b);
  matrix.update_values(values_of(scaled(model.A, 4)));
  amg.refresh();
  EXPECT_TRUE(is_near(scaled(vmult(amg, model.b), 4), before, 1e-12));
}

TEST_F(Numberings, TellNodesApartThatCoincide) {
  Model twins = solid;
  twins.A = disconnected(solid.A, solid.A);
  const double length = *std::max_element(solid.coordinates.begin(), solid.coordinates.end());
  for (std::size_t k = 0; k < solid.coordinates.size(); ++k)
    twins.coordinates.push_back(solid.coordinates[k] + (k % 3 == 1 ? length : 0));
  const Renumbered renumbered(twins, by_component(twins));
  EXPECT_LE(iterations_for(renumbered.system), with_modes);
  EXPECT_LE(iterations_with_fields(renumbered), with_modes);
}

TEST(ByComponent, TakesNoSliceOfARegularGridForAComponent) {
  const Model solid = clamped(free_truss(25, 2));  // 600 nodes, which fall into 2, 3 or 4 equal slices
  const auto matrix = device_matrix(Renumbered(solid, by_component(solid)).system.A);
  EXPECT_EQ(PreconditionAMG<double>(matrix).summary().levels[0].block_size, 2);
}

TEST(MixedNodes, OfAFrameOnASolidAreNotPaddedToSix) {
  const Model solid = from_gallery("elasticity:8");
  const Model frame = clamped(free_frame(4));
  Renumbered both(solid, by_component(solid));
  const Renumbered beams(frame, by_component(frame));
  const int apart = std::max(iterations_with_fields(both), iterations_with_fields(beams));
  const std::vector<double> points = both.system.coordinates;
  both.system = model_of(disconnected(both.system.A, beams.system.A));
  both.system.coordinates = points;
  for (const double coordinate : beams.system.coordinates) both.system.coordinates.push_back(coordinate + 10);
  both.fields.insert(both.fields.end(), beams.fields.begin(), beams.fields.end());
  auto matrix = model_matrix(both.system);
  matrix.set_fields(both.fields);
  EXPECT_EQ(PreconditionAMG<double>(matrix).summary().levels[0].block_size, 3);
  EXPECT_LE(iterations_with(matrix, both.system), 2 * apart);
}

TEST(Fields, AreChecked) {
  auto matrix = device_matrix(laplacian(2));
  EXPECT_TRUE(throws<InputError>("3 field numbers for 4 rows", [&] { matrix.set_fields({0, 1, 0}); }));
  EXPECT_TRUE(throws<InputError>("row 2 has field -1", [&] { matrix.set_fields({0, 1, -1, 0}); }));
  EXPECT_TRUE(throws<InputError>("field 256", [&] { matrix.set_fields({0, 1, 256, 0}); }));
}

TEST(StoredZeros, OutsideTheStencilChangeNothingUntilTheyAreFilled) {
  const HostMatrix tidy = laplacian(40);
  HostMatrix A = tidy;
  for (const auto& [i, j, one] : scattered(A.m, A.m, 2).entries)
    A.entries.insert(A.entries.end(), {{i, j, 0}, {j, i, 0}});
  auto matrix = device_matrix(A);
  PreconditionAMG<double> amg(matrix);
  EXPECT_TRUE(
      is_near(vmult(amg, integers(A.m)), vmult(PreconditionAMG<double>(device_matrix(tidy)), integers(A.m)), 1e-12));

  for (Entry& entry : A.entries) entry.value += entry.row == entry.column ? 0.01 : -0.001;
  matrix.update_values(values_of(A));
  amg.refresh();
  EXPECT_TRUE(is_near(vmult(amg, integers(A.m)), vmult(PreconditionAMG<double>(matrix), integers(A.m)), 1e-12));
}

}  // namespace
}  // namespace kola::test
