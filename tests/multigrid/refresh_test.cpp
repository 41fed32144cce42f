#include "support/interruptions.hpp"
#include "support/multigrid.hpp"

namespace kola::test {
namespace {

/// A with more conductance, unevenly, between the rows that it couples.
HostMatrix stiffened(HostMatrix A) {
  for (const Entry& entry : part_of(A, std::less<>()).entries) {
    const Number more = 0.25 * ((entry.row + 3 * entry.column) % 7) * std::abs(entry.value);
    const int i = entry.row;
    const int j = entry.column;
    A.entries.insert(A.entries.end(), {{i, i, more}, {j, j, more}, {i, j, -more}, {j, i, -more}});
  }
  return A;
}

class MultigridRefreshes : public testing::TestWithParam<const char*> {
 protected:
  Options reusing(Options chosen) const { return chosen.set("amg.reuse", GetParam()); }

  Numbers fresh_cycle(const HostMatrix& B, const Options& chosen) const {
    return vmult(PreconditionAMG<double>(device_matrix(B), chosen.amg), r);
  }

  const Options options = reusing(deep_multigrid());
  const HostMatrix A = nine_point_laplacian(14);
  const Numbers r = integers(A.m);
  SparseMatrix<double> matrix = device_matrix(A, Context::on_new_stream());
};
INSTANTIATE_TEST_SUITE_P(Each, MultigridRefreshes, testing::Values("nothing", "patterns", "interpolation"),
                         [](const auto& reuse) { return std::string(reuse.param); });

TEST_P(MultigridRefreshes, EqualAFreshSetupForAPowerOfTwo) {
  for (const Recipe& recipe : multigrids())
    for (const char* precision : {"double", "float"}) {
      if (recipe.options.amg.cycle == CycleKind::w) continue;
      const Options chosen = reusing(recipe.options).set("amg.precision", precision);
      matrix.update_values(values_of(A));
      PreconditionAMG<double> amg(matrix, chosen.amg);
      matrix *= 0x1p-201;
      amg.refresh();
      EXPECT_EQ(vmult(amg, r), fresh_cycle(scaled(A, 0x1p-201), chosen)) << recipe << " in " << precision;
    }
}

TEST_P(MultigridRefreshes, OfASolidEqualAFreshSetupForAPowerOfTwo) {
  const Model solid = from_gallery("elasticity:4");
  auto stiffness = model_matrix(solid);
  PreconditionAMG<double> amg(stiffness, options.amg);
  stiffness *= 8;
  amg.refresh();
  EXPECT_EQ(vmult(amg, solid.b), vmult(PreconditionAMG<double>(stiffness, options.amg), solid.b));
}

TEST_P(MultigridRefreshes, FollowValuesThatTrulyChange) {
  const HostMatrix B = scaled(stiffened(A), 100);
  for (const Recipe& recipe : multigrids()) {
    if (recipe.options.amg.cycle == CycleKind::w) continue;
    SCOPED_TRACE(recipe);
    matrix.update_values(values_of(A));
    PreconditionAMG<double> amg(matrix, reusing(recipe.options).amg);
    const Numbers original = vmult(amg, r);
    matrix.update_values(values_of(B));
    amg.refresh();

    // Unlike CG, the bare cycle diverges if a level keeps its old numbers.
    Numbers error = r;
    for (int cycle = 0; cycle < 10; ++cycle) error = plus(error, -1, vmult(amg, multiply(B, error)));
    EXPECT_LT(norm(error), 1e-2 * norm(r));
    Vector<double> x(matrix.domain());
    const Report report = SolverCG<double>().solve(matrix, x, device_vector(r, matrix.context()), amg);
    EXPECT_TRUE(has_solved(report, B, numbers(x), r));
    EXPECT_LE(report.iterations, limit_for({9, 10}));

    matrix.update_values(values_of(A));
    amg.refresh();
    EXPECT_EQ(vmult(amg, r), original);
  }
}

TEST_P(MultigridRefreshes, KeepAsMuchAsTheCallSays) {
  PreconditionAMG<double> by_options(matrix, options.amg);
  PreconditionAMG<double> by_call(matrix, deep_multigrid().amg);
  matrix.update_values(values_of(stiffened(A)));
  by_options.refresh();
  by_call.refresh(options.amg.reuse);
  EXPECT_EQ(vmult(by_call, r), vmult(by_options, r));
  EXPECT_EQ(vmult(by_call, r) == fresh_cycle(stiffened(A), options), options.amg.reuse == Reuse::nothing);
  by_options.refresh(Reuse::nothing);
  EXPECT_EQ(vmult(by_options, r), fresh_cycle(stiffened(A), options));
}

TEST_P(MultigridRefreshes, KeepMemoryFlat) {
  const std::vector<double> values[] = {values_of(A), values_of(stiffened(A))};
  for (const char* coarsening : {"aggregation", "classical"}) {
    PreconditionAMG<double> amg(matrix, Options(options).set("amg.coarsening", coarsening).amg);
    std::size_t bytes = 0;
    for (int step = 0; step < 50; ++step) {
      matrix.update_values(values[step % 2]);
      amg.refresh();
      if (step == 3) bytes = matrix.context().allocated_bytes();
    }
    EXPECT_EQ(matrix.context().allocated_bytes(), bytes) << coarsening;
  }
}

TEST_P(MultigridRefreshes, TakeUpNewCoordinates) {
  const Model solid = from_gallery("elasticity:4");
  auto stiffness = device_matrix(solid.A);
  PreconditionAMG<double> amg(stiffness, options.amg);
  stiffness.set_coordinates(solid.coordinates, 3);
  amg.refresh();
  EXPECT_EQ(vmult(amg, solid.b), vmult(PreconditionAMG<double>(model_matrix(solid), options.amg), solid.b));
}

TEST_P(MultigridRefreshes, AreRefusedAfterANewPattern) {
  PreconditionAMG<double> amg(matrix, options.amg);
  const Numbers before = vmult(amg, r);
  reinit_matrix(matrix, laplacian(14));
  EXPECT_TRUE(throws<UsageError>("new pattern", [&] { amg.refresh(); }));
  amg.initialize(matrix, options.amg);
  EXPECT_EQ(vmult(amg, r), fresh_cycle(laplacian(14), options));
  EXPECT_NE(vmult(amg, r), before);
}

TEST_P(MultigridRefreshes, RecoverFromASetupError) {
  PreconditionAMG<double> amg(matrix, options.amg);
  HostMatrix spoilt = A;
  spoilt.entries.push_back({17, 17, -8});
  matrix.update_values(values_of(spoilt));
  EXPECT_TRUE(throws<SetupError>("row 17", [&] { amg.refresh(); }));
  matrix.update_values(values_of(scaled(A, 2)));
  amg.refresh();
  EXPECT_EQ(vmult(amg, r), fresh_cycle(scaled(A, 2), options));
}

TEST_P(MultigridRefreshes, ThatWereInterruptedLeaveNoHalfBuiltHierarchyInUse) {
  PreconditionAMG<double> amg(matrix, options.amg);
  const Numbers expected = vmult(amg, r);
  for (const int kernel : {2, 15, 40}) {
    ASSERT_FALSE(survives_until_kernel(kernel, [&] { amg.refresh(); }));
    EXPECT_TRUE(throws<UsageError>("Refresh it again", [&] { return vmult(amg, r); })) << kernel;
    amg.refresh();
    EXPECT_EQ(vmult(amg, r), expected) << kernel;
  }
}

}  // namespace
}  // namespace kola::test
