// Solves −Δu = f in the unit cube with triquadratic elements and no matrix, by CG with a Chebyshev polynomial. The
// solution u = x(1 − x) y(1 − y) z(1 − z) is itself triquadratic, so only the solver's error remains.
#include <cstdio>
#include <kola/kola.hpp>

#include "support/bricks.hpp"
#include "support/program.hpp"
#include "support/vtk.hpp"

using namespace example;

namespace {

using Cube = Bricks<2>;
constexpr int n = Cube::nodes_per_cell;

KOKKOS_INLINE_FUNCTION double arch(double x) { return x * (1 - x); }
KOKKOS_INLINE_FUNCTION double exact(const Point& x) { return arch(x[0]) * arch(x[1]) * arch(x[2]); }
KOKKOS_INLINE_FUNCTION double source(const Point& x) {
  return 2 * (arch(x[0]) * arch(x[1]) + arch(x[1]) * arch(x[2]) + arch(x[2]) * arch(x[0]));
}

/// All cells share this matrix.
kola::View<double> cell_matrix(const kola::Context& context, const Cube& cube) {
  auto matrix = device_array<double>("matrix_free::cell_matrix", n * n);
  Kokkos::parallel_for(
      "matrix_free::integrate", range(context, n * n), KOKKOS_LAMBDA(int k) {
        matrix(k) = 0;
        for (int q = 0; q < Cube::points; ++q)
          matrix(k) += cube.weight(q) * dot(cube.shape(k / n, q).gradient, cube.shape(k % n, q).gradient);
      });
  return matrix;
}

/// The operator. Fixed nodes have the rows and columns of the identity.
struct Laplacian {
  Cube cube;
  kola::View<double> matrix;
  kola::View<int> nodes, is_fixed;
};

/// Each node gathers from the cells around it, so the product needs no atomics.
void multiply(const Laplacian& A, kola::Vector<double>& dst, const kola::Vector<double>& src) {
  const kola::View<double> y = dst.view();
  const kola::View<const double> x = src.view();
  Kokkos::parallel_for(
      "matrix_free::multiply", range(dst.context(), A.cube.nodes.size()), KOKKOS_LAMBDA(int node) {
        const auto row_times_x = [&](int cell, int i) {
          double sum = 0;
          for (int j = 0; j < n; ++j) {
            const int other = A.nodes(n * cell + j);
            if (A.is_fixed(other) == 0) sum += A.matrix(n * i + j) * x(other);
          }
          return sum;
        };
        y(node) = A.is_fixed(node) != 0 ? x(node) : A.cube.sum_around(node, row_times_x);
      });
}

kola::Vector<double> diagonal_of(const kola::Context& context, const Laplacian& A) {
  kola::Vector<double> diagonal(A.cube.nodes.size(), context);
  const kola::View<double> d = diagonal.view();
  Kokkos::parallel_for(
      "matrix_free::find_diagonal", range(context, A.cube.nodes.size()), KOKKOS_LAMBDA(int node) {
        const auto entry = [&](int /*cell*/, int i) { return A.matrix(n * i + i); };
        d(node) = A.is_fixed(node) != 0 ? 1 : A.cube.sum_around(node, entry);
      });
  return diagonal;
}

void set_load_and_solution(const Cube& cube, kola::Vector<double>& load, kola::Vector<double>& solution) {
  const kola::View<double> b = load.view(), u = solution.view();
  Kokkos::parallel_for(
      "matrix_free::integrate_load", range(load.context(), cube.nodes.size()), KOKKOS_LAMBDA(int node) {
        const auto cell_load = [&](int cell, int i) {
          double sum = 0;
          for (int q = 0; q < Cube::points; ++q)
            sum += cube.weight(q) * cube.shape(i, q).value * source(cube.position(cell, q));
          return sum;
        };
        b(node) = cube.nodes.on_boundary(node) ? 0 : cube.sum_around(node, cell_load);
        u(node) = exact(cube.nodes.position(node));
      });
}

void matrix_free() {
  const kola::Context context;
  const Cube cube({{12, 12, 12}}, {{1, 1, 1}});
  const Laplacian laplacian{cube, cell_matrix(context, cube), connectivity(context, cube),
                            boundary_mask(context, cube.nodes)};
  const auto product = [&](kola::Vector<double>& dst, const kola::Vector<double>& src) {
    multiply(laplacian, dst, src);
  };
  const kola::LinearOperator<double> A(cube.nodes.size(), product, context);
  kola::Vector<double> b(A.range()), solution(A.domain()), u(A.domain());
  set_load_and_solution(cube, b, solution);

  // Chebyshev asks only for products and the diagonal, and finds its own bound on the eigenvalues.
  const kola::PreconditionJacobi<double> jacobi(diagonal_of(context, laplacian));
  kola::ChebyshevOptions options;
  options.degree = 5;
  const kola::PreconditionChebyshev<double> chebyshev(A, jacobi, options);

  kola::SolverCG<double> cg;
  const kola::Report plain = cg.solve(A, u, b, jacobi);
  u = 0;
  const kola::Report report = cg.solve(A, u, b, chebyshev);
  write_vtk("matrix_free", cube.nodes, {{"u", u.to_host()}});

  u -= solution;
  const double error = u.linfty_norm() / solution.linfty_norm();
  std::printf("%d iterations with Jacobi, %d with Chebyshev of degree %d for eigenvalues up to %.2f\n",
              plain.iterations, report.iterations, options.degree, chebyshev.max_eigenvalue());
  std::printf("largest relative error: %.1e\n", error);
  check(report);
  check(error < 1e-7, "the solution is exact to 1e-7");
  check(2 * report.iterations < plain.iterations, "Chebyshev takes under half the iterations of Jacobi");
}

}  // namespace

int main(int argc, char** argv) { return run(argc, argv, matrix_free); }
