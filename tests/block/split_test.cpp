#include "block/coupled_solve.hpp"
#include "support/dense_oracles.hpp"

namespace kola::test {
namespace {

using Settings = std::vector<std::pair<std::string, std::string>>;

Options split(const Settings& settings) { return iterative(settings).set("preconditioner", "split"); }

/// Three fields that take turns.
Coupled interleaved(const HostMatrix& A) {
  Coupled system{A, std::vector<int>(A.m)};
  for (int row = 0; row < A.m; ++row) system.fields[row] = row % 3;
  return system;
}

template <class Scalar>
class SplitOfAnyScalar : public testing::Test {};
TYPED_TEST_SUITE(SplitOfAnyScalar, Scalars);

TYPED_TEST(SplitOfAnyScalar, WithExactBlocksIsTheTextbookRelaxation) {
  const Coupled system = interleaved(dominant(nine_point_laplacian(5), field_of<TypeParam>));
  const auto part = [&](auto keeps) {
    return part_of(system.A, [&](int row, int column) { return keeps(row % 3, column % 3); });
  };
  const HostMatrix diagonal = part(std::equal_to<>()), lower = part(std::greater_equal<>());
  const Numbers r = integers(system.A.m, field_of<TypeParam>);
  const Numbers forward = solve_densely(lower, r).x;
  const std::vector<std::pair<const char*, Numbers>> forms = {
      {"jacobi", solve_densely(diagonal, r).x},
      {"gauss_seidel", forward},
      {"symmetric", solve_densely(part(std::less_equal<>()), multiply(diagonal, forward)).x}};
  for (const auto& [form, expected] : forms) {
    const Solver<TypeParam> solver(with_fields<TypeParam>(system), split({{"split.form", form},
                                                                          {"split.0.solver", "direct"},
                                                                          {"split.1.preconditioner", "lu"},
                                                                          {"split.2.solver", "direct"}}));
    EXPECT_TRUE(is_near(vmult(solver.preconditioner(), r), expected, 100 * epsilon_of<TypeParam>)) << form;
  }
}

/// The velocities by components, within a Schur complement.
Settings nested() {
  return {{"split.form", "schur"},
          {"split.blocks", "0+1,2"},
          {"schur.complement", "mass"},
          {"split.0.preconditioner", "split"},
          {"split.0.split.form", "jacobi"},
          {"split.0.split.1.preconditioner", "amg"},
          {"split.0.split.1.amg.sweeps", "3"},
          {"split.1.preconditioner", "jacobi"}};
}

TEST(Split, NestsAndMindsNoUnits) {
  const Coupled system = cavity(32, {});
  const int usual = solve_with("schur", system, split(nested())).iterations;
  EXPECT_LE(usual, limit_for({23, 23}));
  for (const double unit : {1e-6, 1e6}) {
    const Coupled other = rescaled(system, 2, unit);
    Numbers force = integers(system.A.m);
    for (int row = 0; row < system.A.m; ++row) force[row] *= system.fields[row] < 2 ? 1 : 0;
    Solver<double> solver(with_fields(other), split(nested()));
    EXPECT_LE(solve_with("schur", solver, other.A, force).iterations, 2 * usual) << unit;
  }
}

TEST(Split, TakesAFlexibleMethodAroundABlockThatIterates) {
  const Coupled system = interleaved(definite(nine_point_laplacian(20)));
  const Report report = solve_with(
      "split", system, split({{"split.blocks", "2+0,1"}, {"split.0.solver", "cg"}, {"split.0.rtol", "0.01"}}));
  EXPECT_EQ(report.solver, "fgmres");
  EXPECT_TRUE(mentions(report, "Block 0 has 267 rows"));
}

TEST(Split, IsRefreshed) {
  Coupled system = interleaved(dominant(nine_point_laplacian(12)));
  auto matrix = with_fields(system);
  Solver<double> solver(matrix, split({{"split.form", "symmetric"}}));
  system.A = dominant(nine_point_laplacian(12), Field::real, 7);
  matrix.update_values(values_of(system.A));
  solver.refresh();
  const Solver<double> fresh(with_fields(system), split({{"split.form", "symmetric"}}));
  const Numbers r = integers(system.A.m);
  EXPECT_TRUE(is_near(vmult(solver.preconditioner(), r), vmult(fresh.preconditioner(), r), 1e-14));
}

TEST(Split, KeepsTheNumbersOfItsBlocksWhereAFieldIsWhollyFixed) {
  Coupled system;
  system.A = disconnected(diagonal_matrix(Numbers(20, 1)), laplacian(8));
  system.fields.assign(20, 0);
  system.fields.resize(system.A.m, 1);
  for (const auto& setting : Settings{{"split.blocks", "auto"}, {"split.blocks", "0,1"}, {"equilibrate", "true"}}) {
    Solver<double> solver(with_fields(system), split({setting, {"split.1.preconditioner", "jacobi"}}));
    EXPECT_TRUE(
        mentions(solve_with("split", solver, system.A, integers(system.A.m)), "Block 1 has 64 rows, under jacobi"));
  }
}

TEST(Split, NamesWhatDoesNotFitTheFields) {
  const Coupled system = cavity(6, {});
  const auto set_up = [&](const Settings& settings) {
    return [&system, settings] { return Solver<double>(with_fields(system), split(settings)); };
  };
  EXPECT_TRUE(
      throws<SetupError>("Give the fields", [&] { return Solver<double>(device_matrix(system.A), split({})); }));
  EXPECT_TRUE(throws<SetupError>("leaves out field 1", set_up({{"split.blocks", "0,2"}})));
  EXPECT_TRUE(throws<SetupError>("field 5, which has no rows", set_up({{"split.blocks", "0+1,2+5"}})));
  EXPECT_TRUE(throws<SetupError>("rows of block 2 alone", set_up({{"split.2.preconditioner", "jacobi"}})));
  EXPECT_TRUE(throws<OptionError>("needs two blocks", set_up({{"split.form", "schur"}})));
  EXPECT_TRUE(throws<OptionError>("the split has 3 blocks", set_up({{"split.3.rtol", "0.1"}})));
}

TEST(Split, HasOptionsThatAreCheckedWhenSet) {
  Options options = split(nested());
  EXPECT_EQ(options.get("split.blocks"), "0+1,2");
  EXPECT_EQ(options.get("split.0.split.1.amg.sweeps"), "3");
  EXPECT_EQ(options.get("split.0.split.0.amg.sweeps"), "auto");
  EXPECT_TRUE(throws<OptionError>("Did you mean amg.sweeps", [&] { return options.set("split.0.amg.sweps", "1"); }));
  EXPECT_TRUE(throws<OptionError>("cannot be '0'", [&] { return options.set("split.0.amg.sweeps", "0"); }));
  for (const char* blocks : {"", "0,,1", "0+0", "0,256", "-1", "0 1", "0,"})
    EXPECT_THROW(options.set("split.blocks", blocks), OptionError) << blocks;
}

}  // namespace
}  // namespace kola::test
