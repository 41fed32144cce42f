// Transformations, and the steps that `auto` takes after a failure.
#include <cmath>

#include "support/meshes.hpp"
#include "support/on_device.hpp"

namespace kola::test {
namespace {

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

TEST(Escalation, GoesThroughILUTIfTheDirectSolveIsForbidden) {
  const HostMatrix A = waves(40);
  const Report report = truthful_solve(A, integers(A.m), Options().set("auto.direct", "false")).report;
  EXPECT_TRUE(report.converged()) << report;
  EXPECT_EQ(report.preconditioner, "ilut");
  for (const char* step : {"cg with", "minres with"}) EXPECT_TRUE(mentions(report, step));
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
