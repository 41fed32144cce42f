// Transformations, the direct solve, and the way there.
#include <cmath>

#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

Solution truthful_solve(const HostMatrix& A, const Numbers& b, const Options& options = {}) {
  Vector<double> x(A.m);
  const Report report = solve(device_matrix(A), x, device_vector(b), options);
  EXPECT_TRUE(is_truthful(report, A, numbers(x), b));
  return {report, numbers(x)};
}

HostMatrix with_rows_shuffled(HostMatrix A, bool also_columns = false) {
  for (Entry& entry : A.entries) {
    entry.row = (entry.row * 37 + 5) % A.m;
    if (also_columns) entry.column = (entry.column * 37 + 5) % A.m;
  }
  return A;
}

HostMatrix in_odd_units(HostMatrix A) {
  for (Entry& entry : A.entries)
    entry.value *= std::pow(10, 2 * (std::sin(entry.row * entry.row) + std::sin(entry.column * entry.column)));
  return A;
}

TEST(Equilibration, SparesCGTheUnitsAndShowsInNeitherXNorTheResidual) {
  const HostMatrix A = in_odd_units(laplacian(20));
  const Numbers b = multiply(A, integers(A.m));
  for (const char* preconditioner : {"none", "amg"}) {
    Options options = Options().set("solver", "cg").set("preconditioner", preconditioner).set("equilibrate", "true");
    const Report report = truthful_solve(A, b, options).report;
    EXPECT_TRUE(report.converged());
    EXPECT_LT(report.iterations, truthful_solve(A, b, options.set("equilibrate", "false")).report.iterations * 1.2);
    EXPECT_LT(report.iterations, 300);
  }
}

TEST(Matching, GivesILUItsDiagonalBack) {
  const HostMatrix A = convection(12);
  const HostMatrix shuffled = with_rows_shuffled(A);
  Options options = Options().set("solver", "gmres").set("preconditioner", "ilu");
  EXPECT_TRUE(throws<SetupError>("matching=true", [&] { return truthful_solve(shuffled, integers(A.m), options); }));
  const int usual = truthful_solve(A, multiply(A, integers(A.m)), options).report.iterations;
  const auto [report, x] = truthful_solve(shuffled, multiply(shuffled, integers(A.m)), options.set("matching", "true"));
  EXPECT_EQ(report.iterations, usual);
  EXPECT_TRUE(is_near(x, integers(A.m), 1e-6));
}

TEST(Matching, NamesTheColumnOfAStructurallySingularMatrix) {
  const HostMatrix A{3, 3, {{0, 0, 1}, {1, 0, 1}, {2, 2, 1}, {0, 1, 0}}};
  EXPECT_TRUE(throws<SetupError>("column 1", [&] {
    return truthful_solve(A, {1, 1, 1}, Options().set("preconditioner", "ilut"));
  }));
  EXPECT_TRUE(truthful_solve(A, {1, 1, 1}).report.converged());
}

TEST(Reordering, MakesICOfAShuffledChainExactAndSurvivesARefresh) {
  const HostMatrix A = in_blocks(with_rows_shuffled(tridiagonal(100, 1, 1, 1), true), 2);
  auto matrix = device_matrix(definite(A));
  Solver<double> solver(matrix,
                        Options().set("preconditioner", "ic").set("ic.ordering", "natural").set("reorder", "true"));
  matrix.update_values(values_of(definite(A, Field::real, 2)));
  solver.refresh();
  Vector<double> x(A.m);
  const Report report = solver.solve(x, device_vector(integers(A.m)));
  EXPECT_TRUE(has_solved(report, definite(A, Field::real, 2), numbers(x), integers(A.m)));
  EXPECT_EQ(report.iterations, 1);
}

template <class Scalar>
class DirectSolves : public testing::Test {};
TYPED_TEST_SUITE(DirectSolves, Scalars);

TYPED_TEST(DirectSolves, PivotPastZerosAndRefine) {
  const HostMatrix A = with_rows_shuffled(dominant(laplacian(10), field_of<TypeParam>));
  const Numbers b = integers(A.m, field_of<TypeParam>);
  Options options = Options().set("solver", "direct");
  options.control.rtol = 10 * epsilon_of<TypeParam>;
  Vector<TypeParam> x(A.m);
  const Report report = solve(device_matrix<TypeParam>(A), x, device_vector<TypeParam>(b), options);
  EXPECT_TRUE(has_solved(report, A, numbers(x), b, *options.control.rtol, epsilon_of<TypeParam>));
  EXPECT_LE(report.iterations, 2);
  EXPECT_EQ(report.solver, "direct");
}

TEST(DirectSolve, TellsConsistentSingularSystemsFromOthers) {
  const Options direct = Options().set("solver", "direct");
  for (const HostMatrix& A : {insulated_laplacian(6), diagonal_matrix({1, 0, 2})}) {
    EXPECT_TRUE(truthful_solve(A, multiply(A, integers(A.m)), direct).report.converged());
    EXPECT_FALSE(truthful_solve(A, Numbers(A.m, 1), direct).report.converged());
  }
  EXPECT_TRUE(truthful_solve({0, 0, {}}, {}, direct).report.converged());
}

TEST(DirectSolve, RefusesLargeMatricesAndPreconditioners) {
  Options options = Options().set("solver", "direct").set("direct.max_rows", "8");
  EXPECT_TRUE(throws<SetupError>("8 rows at most", [&] { return truthful_solve(laplacian(3), integers(9), options); }));
  options.set("preconditioner", "ic");
  EXPECT_THROW(truthful_solve(laplacian(2), integers(4), options), OptionError);
}

TEST(Escalation, EndsWithTheDirectSolveOnlyIfItMayAndAllElseHasFailed) {
  const HostMatrix A = waves(40);
  const Numbers b = integers(A.m);
  const Report usual = truthful_solve(A, b).report;
  EXPECT_TRUE(usual.converged()) << usual;
  EXPECT_NE(usual.solver, "direct");

  Options without_fill = Options().set("ilut.fill", "0");
  const Report last_resort = truthful_solve(A, b, without_fill).report;
  EXPECT_TRUE(last_resort.converged());
  EXPECT_EQ(last_resort.solver, "direct");
  for (const char* step : {"cg with", "minres with", "ilut and more fill"}) EXPECT_TRUE(mentions(last_resort, step));
  EXPECT_LT(last_resort.iterations, 2000);
  for (const auto& [key, value] : {std::pair("auto.direct", "false"), {"direct.max_rows", "1599"}, {"solver", "gmres"}})
    EXPECT_NE(truthful_solve(A, b, Options(without_fill).set(key, value).set("max_iterations", "2000")).report.solver,
              "direct");
}

TEST(Escalation, StopsAtTheRoundingOfTheProduct) {
  for (const HostMatrix& A : {laplacian(9), convection(9)}) {
    Vector<double> x(A.m);
    const Report report = solve(device_matrix(A), x, device_vector(integers(A.m)), Options().set("rtol", "1e-30"));
    EXPECT_EQ(report.status, Status::stagnated);
    EXPECT_FALSE(mentions(report, "went on"));
  }
}

#if KOLA_WITH_COMPLEX
TEST(ComplexSymmetry, IsNotTakenForHermitian) {
  HostMatrix A = laplacian(6);
  for (int row = 0; row < A.m; ++row) A.entries.push_back({row, row, {0, 3}});
  const auto matrix = device_matrix<Complex>(A);
  EXPECT_TRUE(matrix.is_complex_symmetric() && !matrix.is_symmetric());
  const auto hermitian = device_matrix<Complex>(definite(A, Field::complex));
  EXPECT_TRUE(hermitian.is_symmetric() && !hermitian.is_complex_symmetric());
  for (const std::string method : {"auto", "cg", "minres"}) {
    Vector<Complex> x(A.m);
    const Report report = solve(matrix, x, device_vector<Complex>(integers(A.m)),
                                Options().set("solver", method).set("max_iterations", "50"));
    EXPECT_TRUE(is_truthful(report, A, numbers(x), integers(A.m)));
    EXPECT_EQ(report.converged(), method == "auto");
    EXPECT_TRUE(mentions(report, "complex symmetric"));
  }
}
#endif

TEST(SeveralRightHandSides, ShareASetupAndAreCheckedFirst) {
  const HostMatrix A = laplacian(9);
  Solver<double> solver(device_matrix(A));
  std::vector<Vector<double>> x(3, Vector<double>(A.m));
  std::vector<Vector<double>> b = {device_vector(integers(A.m)), Vector<double>(A.m),
                                   device_vector(Numbers(A.m, infinity))};
  EXPECT_TRUE(throws<InputError>("right-hand side 3 of 3", [&] { return solver.solve(x, b); }));
  EXPECT_TRUE(x[0].all_zero());
  b[2] = 1;
  const std::vector<Report> reports = solver.solve(x, b);
  for (std::size_t c = 0; c < b.size(); ++c) EXPECT_TRUE(has_solved(reports.at(c), A, numbers(x[c]), numbers(b[c])));
  b.pop_back();
  EXPECT_TRUE(throws<UsageError>("3 solutions for 2", [&] { return solver.solve(x, b); }));
}

}  // namespace
}  // namespace kola::test
