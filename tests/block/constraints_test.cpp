#include "block/coupled_solve.hpp"

namespace kola::test {
namespace {

Coupled one_field(const HostMatrix& A) { return {A, std::vector<int>(A.m)}; }

/// With the last `count` constraints once more.
Coupled with_repeats(Coupled system, int count) {
  const Compressed rows = compress(system.A);
  for (int row = system.A.m - count, end = system.A.m; row < end; ++row) {
    std::vector<std::pair<int, Number>> terms;
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) terms.emplace_back(rows.columns[k], rows.values[k]);
    system.constrain(terms, 1);
  }
  return system;
}

void constrain_mean(Coupled& system, int field) {
  std::vector<std::pair<int, Number>> terms;
  for (int row = 0; row < system.A.m; ++row)
    if (system.fields[row] == field) terms.emplace_back(row, 1 + row % 3);
  system.constrain(terms, field + 1);
}

template <class Scalar>
class ConstraintsOfAnyScalar : public testing::Test {};
TYPED_TEST_SUITE(ConstraintsOfAnyScalar, Scalars);

TYPED_TEST(ConstraintsOfAnyScalar, HoldABodyThatHasNoOtherSupport) {
  const Report report = solve_with<TypeParam>("constraints", tied_trusses(7));
  EXPECT_TRUE(mentions(report, "147 constraints are eliminated"));
  EXPECT_LE(report.iterations, limit_for({20, 20}));
}

TYPED_TEST(ConstraintsOfAnyScalar, AreEliminatedExactly) {
  Coupled system = one_field(definite(laplacian(6), field_of<TypeParam>));
  const Number phase = is_complex<TypeParam> ? Number(0.6, 0.8) : -1;
  for (int row = 0; row < 3; ++row) system.constrain({{row, 2.0 * phase}, {30 + row, 1}, {35, phase}}, 1);
  for (Entry& entry : system.A.entries)
    if (entry.row >= 36) entry.value *= -3.0 * phase;  // as codes that scale their constraints do
  const Options exact = iterative({{"preconditioner", "constraints"}, {"constraints.inner", "lu"}});
  EXPECT_EQ(solve_with<TypeParam>("constraints", system, exact).iterations, 1);
}

TEST(Constraints, NeedNoFieldsAndMindNeitherSignNorUnits) {
  const Coupled system = tied_trusses(7);
  const int usual = solve_with("constraints", system).iterations;
  for (const HostMatrix& A : {system.A, scaled(system.A, -1), rescaled(system, 0, 1e3).A, rescaled(system, 1, 1e4).A}) {
    Solver<double> solver(device_matrix(A), iterative());
    Numbers force = integers(A.m);
    for (int row = 0; row < A.m; ++row) force[row] *= 1 - system.fields[row];
    EXPECT_LE(solve_with("constraints", solver, A, force).iterations, 2 * usual);
  }
}

TEST(Constraints, LoseNoIterationsToAnInnerMethodInFloat) {
  const auto iterations = [](const char* precision) {
    return solve_with("constraints", tied_trusses(7), iterative({{"precision", precision}})).iterations;
  };
  EXPECT_LE(iterations("float"), iterations("double") + 1);
}

TEST(Constraints, ThatAreRedundantConverge) {
  const Report report = solve_with("constraints", with_repeats(tied_trusses(7), 60));
  EXPECT_TRUE(mentions(report, "87 constraints are eliminated"));
  EXPECT_TRUE(mentions(report, "120 constraints are met by augmentation"));
  EXPECT_LE(report.iterations, limit_for({28, 34}));
}

TEST(Constraints, ThatContradictEachOtherAreSingularAndNamed) {
  const Coupled system = with_repeats(tied_trusses(7), 1);
  Numbers b = system.load();
  b.back() += 1;
  for (const Options& options : {Options(), iterative()}) {
    const Report report = truthful_solve(system.A, b, options).report;
    EXPECT_EQ(report.cause, Cause::singular) << report;
    EXPECT_GE(report.free_row.value_or(0), system.A.m - 2) << report;
  }
}

TEST(Constraints, MakeASquarePeriodicUpToAMeanValue) {
  constexpr int side = 40;
  Coupled system = one_field(insulated_laplacian(side));
  for (int i = 0; i < side; ++i) {  // the four corners form a ring, of which one tie is redundant
    system.constrain({{i, 1}, {i + side * (side - 1), -1}}, 2);
    system.constrain({{i * side, 1}, {i * side + side - 1, -1}}, 2);
  }
  constrain_mean(system, 0);
  const Report report = solve_with("constraints", system);
  EXPECT_TRUE(mentions(report, "1 constraint is met by projection"));
  EXPECT_LE(report.iterations, limit_for({9, 9}));
}

TEST(Constraints, FixTheMeanPressureAtNoCost) {
  Coupled system = cavity(24, {});
  const int without = solve_with("schur", system).iterations;
  constrain_mean(system, 2);
  Solver<double> solver(device_matrix(system.A), iterative());
  EXPECT_LE(solve_with("constraints", solver, system.A, system.load()).iterations, without + 3);
}

TEST(Constraints, JoinAFaceToASpiderWhoseMasterHasNoStiffness) {
  constexpr int side = 9;
  const Model truss = clamped(free_truss(side, 3));
  const int master = truss.A.m;
  Coupled system = one_field({master + 6, master + 6, truss.A.entries});
  for (int row = 0; row < master; ++row) {
    const double* at = &truss.coordinates[row - row % 3];
    const int a = row % 3, b = (a + 1) % 3, c = (a + 2) % 3;
    if (at[0] == side - 1)
      system.constrain({{row, 1}, {master + a, -1}, {master + 3 + b, -at[c]}, {master + 3 + c, at[b]}}, 1);
  }
  Solver<double> solver(device_matrix(system.A), iterative());
  const Report report = solve_with("constraints", solver, system.A, system.load());
  EXPECT_TRUE(mentions(report, "243 constraints are eliminated"));
  EXPECT_LE(report.iterations, limit_for({32, 32}));
}

TEST(Constraints, AreRefreshedOrElseFoundAgain) {
  const Coupled system = tied_trusses(7);
  auto matrix = with_fields(system);
  Solver<double> solver(matrix, iterative({{"upkeep", "refresh"}}));
  const int before = solve_with("constraints", solver, system.A, system.load()).iterations;

  Coupled changed = rescaled(system, 0, 3);
  matrix.update_values(values_of(changed.A));
  const Report refreshed = solve_with("constraints", solver, changed.A, changed.load());
  EXPECT_EQ(refreshed.upkeep, Upkeep::refresh);
  EXPECT_LE(refreshed.iterations, before + 3);

  for (Entry& entry : changed.A.entries)  // the pivots of the last tie vanish
    if (std::max(entry.row, entry.column) == changed.A.m - 1 && entry.value == 3.0) entry.value = 0;
  matrix.update_values(values_of(changed.A));
  EXPECT_EQ(solve_with("constraints", solver, changed.A, changed.load()).upkeep, Upkeep::rebuild);
}

TEST(Constraints, AreNotMistakenForAPressure) {
  const auto flow = device_matrix(cavity(12, {}).A);
  EXPECT_TRUE(throws<SetupError>("found no Lagrange multipliers",
                                 [&] { return Solver<double>(flow, Options().set("preconditioner", "constraints")); }));
}

}  // namespace
}  // namespace kola::test
