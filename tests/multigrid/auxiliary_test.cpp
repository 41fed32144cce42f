#include "support/messages.hpp"
#include "support/on_device.hpp"
#include "support/staggered_grid.hpp"

namespace kola::test {
namespace {

template <class Scalar = double>
SparseMatrix<Scalar> edge_matrix(const StaggeredGrid& grid, const HostMatrix& A) {
  SparseMatrix<Scalar> matrix = device_matrix<Scalar>(A);
  matrix.set_gradient(device_matrix<Scalar>(grid.gradient), grid.points, 3);
  return matrix;
}

Options iterative() { return Options().set("auto.direct", "false"); }

/// For a load that A can meet.
template <class Scalar>
int iterations_of(Solver<Scalar>&& solver, const HostMatrix& A) {
  const Numbers b = multiply(A, integers(A.n));
  Vector<Scalar> x(A.m);
  const Report report = solver.solve(x, device_vector<Scalar>(b));
  EXPECT_TRUE(has_solved(report, A, numbers(x), b));
  EXPECT_EQ(report.preconditioner, "auxiliary");
  return report.iterations;
}

int edge_iterations(const StaggeredGrid& grid, const HostMatrix& A, const Options& options = iterative()) {
  return iterations_of(Solver<double>(edge_matrix(grid, A), options), A);
}

TEST(AuxiliarySpaces, NeedFewIterationsOnAnyGridWithOrWithoutConductors) {
  for (const int side : {7, 14}) {
    const StaggeredGrid grid(side);
    for (const double mass : {0.0, 1e-3, 100.0})
      EXPECT_LE(edge_iterations(grid, grid.curl_curl(mass, mass)), 30) << mass;
    // The limit of the zoo's eddy currents.
    for (const double outside : {0.0, 1e-8})
      EXPECT_LE(edge_iterations(grid, grid.curl_curl(1, outside)), 50) << outside;
  }
}

TEST(AuxiliarySpaces, TakeTheMatrixInAnySignScaleOrOrder) {
  const StaggeredGrid grid(8);
  const HostMatrix A = grid.curl_curl(1e-3, 1e-6);
  const int plain = edge_iterations(grid, A);
  for (const double factor : {-1.0, 1e100, 1e-100}) EXPECT_NEAR(edge_iterations(grid, scaled(A, factor)), plain, 2);
  EXPECT_LE(edge_iterations(grid, A, iterative().set("equilibrate", "true").set("reorder", "true")), plain + 5);
}

TEST(AuxiliarySpaces, LeaveBoundaryEdgesAloneHoweverTheyAreKept) {
  const StaggeredGrid grid(10);
  const HostMatrix free = grid.curl_curl(1e-3, 1e-6);
  const HostMatrix with_columns =
      part_of(free, [&](int row, int column) { return row == column || !grid.is_on_wall(row); });
  HostMatrix with_zeros = free;
  for (Entry& entry : with_zeros.entries)
    if (grid.is_on_wall(entry.row) || grid.is_on_wall(entry.column)) entry.value = entry.row == entry.column ? 1e-9 : 0;
  for (const HostMatrix& A : {with_columns, with_zeros}) EXPECT_LE(edge_iterations(grid, A), 30);
}

TEST(AuxiliarySpaces, FollowNewValuesWhereAConductorAppears) {
  const StaggeredGrid grid(10);
  SparseMatrix<double> matrix = edge_matrix(grid, grid.curl_curl(0, 0));
  Solver<double> solver(matrix, iterative().set("upkeep", "refresh"));
  const HostMatrix next = grid.curl_curl(1e-2, 1e-4);
  matrix.update_values(values_of(next));
  EXPECT_LE(iterations_of(std::move(solver), next), edge_iterations(grid, next) + 3);
}

TEST(AuxiliarySpaces, ServeFacesThroughTheCurl) {
  for (const int side : {7, 14}) {
    const StaggeredGrid grid(side);
    const HostMatrix A = grid.grad_div(1e-3);
    SparseMatrix<double> matrix = device_matrix(A);
    matrix.set_curl(device_matrix(grid.curl), device_matrix(grid.gradient), grid.points);
    EXPECT_LE(iterations_of(Solver<double>(matrix, iterative()), A), 25);
  }
}

#if KOLA_WITH_COMPLEX
TEST(AuxiliarySpaces, ServeEddyCurrentsInEitherConventionOfTime) {
  const StaggeredGrid grid(10);
  for (const double sign : {1.0, -1.0}) {
    const HostMatrix A = grid.curl_curl({1e-6, sign * 0.1}, 1e-6);
    EXPECT_LE(iterations_of(Solver<Complex>(edge_matrix<Complex>(grid, A), iterative()), A), 40);
  }
}
#endif

TEST(AuxiliarySpaces, GiveWayToAnotherMethodForWaves) {
  const StaggeredGrid grid(5);
  const HostMatrix A = grid.curl_curl(-0.3, -0.3);
  const SparseMatrix<double> matrix = edge_matrix(grid, A);
  EXPECT_THROW(PreconditionAuxiliary<double>{matrix}, SetupError);
  Vector<double> x(A.m);
  EXPECT_TRUE(solve(matrix, x, device_vector(integers(A.m))).converged());
}

TEST(AuxiliarySpaces, AreAskedForWhereTheMatrixLooksLikeOneOfEdges) {
  const auto asks = [](const HostMatrix& A) {
    Vector<double> x(A.m);
    const Report report =
        solve(device_matrix(A), x, device_vector(integers(A.m)), iterative().set("max_iterations", "1"));
    return report.notes.front().find("discrete gradient") != std::string::npos;
  };
  HostMatrix unstructured = StaggeredGrid(10).curl_curl(1e-3, 1e-3);
  const Numbers orientations = integers(unstructured.m);
  for (Entry& entry : unstructured.entries)
    if ((orientations[entry.row] * orientations[entry.column]).real() < 0) entry.value *= -1;
  EXPECT_TRUE(asks(unstructured));
  EXPECT_FALSE(asks(tridiagonal(3000, 1, 4, 1)));
}

TEST(AuxiliarySpaces, RefuseWhatIsNoGradient) {
  const StaggeredGrid grid(8);
  SparseMatrix<double> matrix = device_matrix(grid.curl_curl(1e-6, 1e-6));
  const auto give = [&](const HostMatrix& gradient, int dimension = 3) {
    matrix.set_gradient(device_matrix(gradient), grid.points, dimension);
    static_cast<void>(PreconditionAuxiliary<double>(matrix));
  };
  HostMatrix flipped = grid.gradient;
  for (Entry& entry : flipped.entries) entry.value *= entry.row % 7 % 2 == 0 ? 1 : -1;
  EXPECT_TRUE(throws<SetupError>("needs the discrete gradient", [&] { PreconditionAuxiliary<double>{matrix}; }));
  EXPECT_TRUE(throws<InputError>("must have the matrix's 1344", [&] { give(grid.curl); }));
  EXPECT_TRUE(throws<InputError>("512 columns need 2 each", [&] { give(grid.gradient, 2); }));
  EXPECT_TRUE(throws<InputError>("row 0 of the gradient",
                                 [&] { give(part_of(grid.gradient, [](int, int v) { return v > 0; })); }));
  EXPECT_TRUE(throws<InputError>("orientation", [&] { give(flipped); }));
  EXPECT_TRUE(throws<InputError>("curl of the gradient", [&] {
    device_matrix(grid.grad_div(1)).set_curl(device_matrix(grid.curl), device_matrix(flipped), grid.points);
  }));
}

}  // namespace
}  // namespace kola::test
