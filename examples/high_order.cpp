// Solves −Δu = f in the unit cube with elements of degree 4, by p-multigrid over the degrees 4, 2 and 1: once with an
// assembled matrix, and once without. On a cube, each matrix is a sum of Kronecker products of those along an edge.
#include <array>
#include <cmath>
#include <cstdio>
#include <kola/kola.hpp>

#include "support/kernels.hpp"
#include "support/program.hpp"

using namespace example;

namespace {

constexpr int cells = 6;  // along an edge
constexpr double pi = 3.14159265358979323846;

/// A dense matrix along one edge, by rows.
struct Table {
  int rows, columns;
  std::vector<double> values = std::vector<double>(static_cast<std::size_t>(rows) * columns);

  double& operator()(int i, int j) { return values[i * columns + j]; }
  double operator()(int i, int j) const { return values[i * columns + j]; }
};

/// Lagrange elements on evenly spaced nodes, without the two at the ends.
struct Edge {
  explicit Edge(int order)
      : degree(order), size(degree * cells - 1), stiffness{size, size}, mass{size, size}, load(size) {
    constexpr double points[] = {-0.906179845938664, -0.538469310105683, 0, 0.538469310105683, 0.906179845938664};
    constexpr double weights[] = {0.236926885056189, 0.478628670499366, 0.568888888888889, 0.478628670499366,
                                  0.236926885056189};
    for (int q = 0; q < 5 * cells; ++q) {
      const int cell = q / 5;
      const double x = (cell + (1 + points[q % 5]) / 2) / cells, weight = weights[q % 5] / (2 * cells);
      for (int i = 0; i < size; ++i) {
        load[i] += weight * shape(i, x).value * std::sin(pi * x);
        for (int j = 0; j < size; ++j) {
          stiffness(i, j) += weight * shape(i, x).slope * shape(j, x).slope;
          mass(i, j) += weight * shape(i, x).value * shape(j, x).value;
        }
      }
    }
  }

  double position(int node) const { return (node + 1.0) / (size + 1); }

  struct Shape {
    double value, slope;
  };

  Shape shape(int node, double x) const {
    const int first = degree * static_cast<int>(x * cells) - 1;
    if (node < first || node > first + degree) return {0, 0};
    Shape result{1, 0};
    for (int other = first; other <= first + degree; ++other) {
      if (other == node) continue;
      const double distance = position(node) - position(other), factor = (x - position(other)) / distance;
      result = {result.value * factor, result.slope * factor + result.value / distance};
    }
    return result;
  }

  int degree, size;
  Table stiffness, mass;
  std::vector<double> load;  ///< Of sin(πx).
};

/// Σ X ⊗ Y ⊗ Z over the terms {X, Y, Z}.
kola::SparseMatrix<double> kronecker_sum(const std::vector<std::array<const Table*, 3>>& terms) {
  std::vector<int> rows, columns;
  std::vector<double> values;
  const int m = terms[0][0]->rows, n = terms[0][0]->columns;
  const auto for_each_entry = [&](const Table* table, const auto& visit) {
    for (int k = 0; k < m * n; ++k)
      if (std::abs(table->values[k]) > 1e-14) visit(k / n, k % n, table->values[k]);
  };
  for (const auto& term : terms)
    for_each_entry(term[0], [&](int i, int a, double x) {
      for_each_entry(term[1], [&](int j, int b, double y) {
        for_each_entry(term[2], [&](int k, int c, double z) {
          rows.push_back((i * m + j) * m + k);
          columns.push_back((a * n + b) * n + c);
          values.push_back(x * y * z);
        });
      });
    });
  return kola::SparseMatrix<double>::from_coo(kola::GlobalIndex{m} * m * m, kola::GlobalIndex{n} * n * n, rows, columns,
                                              values);
}

kola::SparseMatrix<double> laplacian(const Edge& edge) {
  const Table *K = &edge.stiffness, *M = &edge.mass;
  return kronecker_sum({{K, M, M}, {M, K, M}, {M, M, K}});
}

/// The coarse shape functions at the fine nodes.
kola::SparseMatrix<double> prolongation(const Edge& fine, const Edge& coarse) {
  Table P{fine.size, coarse.size};
  for (int i = 0; i < fine.size; ++i)
    for (int j = 0; j < coarse.size; ++j) P(i, j) = coarse.shape(j, fine.position(i)).value;
  return kronecker_sum({{&P, &P, &P}});
}

/// f(i, j, k) at each node of the cube.
template <class Function>
kola::Vector<double> on_nodes(const Edge& edge, const Function& f) {
  const int n = edge.size;
  std::vector<double> values(static_cast<std::size_t>(n) * n * n);
  for (int node = 0; node < n * n * n; ++node) values[node] = f(node / n / n, node / n % n, node % n);
  return kola::Vector<double>(values);
}

/// The Laplacian, from the two tables of an edge alone.
struct MatrixFreeLaplacian {
  int n, degree;
  kola::View<double> K, M;
};

void multiply(const MatrixFreeLaplacian& A, kola::Vector<double>& dst, const kola::Vector<double>& src) {
  const kola::View<double> y = dst.view();
  const kola::View<const double> x = src.view();
  Kokkos::parallel_for(
      "high_order::multiply", range(dst.context(), A.n * A.n * A.n), KOKKOS_LAMBDA(int node) {
        const int i = node / A.n / A.n, j = node / A.n % A.n, k = node % A.n;
        double sum = 0;
        for (int a = i > A.degree ? i - A.degree : 0; a < A.n && a <= i + A.degree; ++a)
          for (int b = j > A.degree ? j - A.degree : 0; b < A.n && b <= j + A.degree; ++b) {
            const double mass = A.M(i * A.n + a) * A.M(j * A.n + b);
            const double stiffness = A.K(i * A.n + a) * A.M(j * A.n + b) + A.M(i * A.n + a) * A.K(j * A.n + b);
            for (int c = k > A.degree ? k - A.degree : 0; c < A.n && c <= k + A.degree; ++c)
              sum += (stiffness * A.M(k * A.n + c) + mass * A.K(k * A.n + c)) * x((a * A.n + b) * A.n + c);
          }
        y(node) = sum;
      });
}

kola::MatrixFreeLevel<double> matrix_free_level(const Edge& edge, const Edge& coarser) {
  const Table &K = edge.stiffness, &M = edge.mass;
  const kola::Vector<double> diagonal = on_nodes(edge, [&](int i, int j, int k) {
    return K(i, i) * M(j, j) * M(k, k) + M(i, i) * K(j, j) * M(k, k) + M(i, i) * M(j, j) * K(k, k);
  });
  const MatrixFreeLaplacian A{edge.size, edge.degree, device_copy("high_order::K", K.values),
                              device_copy("high_order::M", M.values)};
  const auto product = [A](kola::Vector<double>& dst, const kola::Vector<double>& src) { multiply(A, dst, src); };
  return {kola::LinearOperator<double>(diagonal.size(), product), kola::PreconditionJacobi<double>(diagonal),
          prolongation(edge, coarser)};
}

void high_order() {
  const Edge quartic(4), quadratic(2), linear(1);
  const auto wave = [&](int i) { return std::sin(pi * quartic.position(i)); };
  const kola::Vector<double> solution =
      on_nodes(quartic, [&](int i, int j, int k) { return wave(i) * wave(j) * wave(k); });
  const kola::Vector<double> b = on_nodes(
      quartic, [&](int i, int j, int k) { return 3 * pi * pi * quartic.load[i] * quartic.load[j] * quartic.load[k]; });

  const auto solve = [&](const char* title, const kola::LinearOperator<double>& A,
                         const kola::PreconditionMG<double>& cycle) {
    kola::Vector<double> u(A.domain());
    const kola::Report report = kola::SolverCG<double>().solve(A, u, b, cycle);
    u -= solution;
    std::printf("%s: %d iterations, largest error %.1e\n", title, report.iterations, u.linfty_norm());
    check(report);
    check(u.linfty_norm() < 1e-5, "the error at the nodes is below 1e-5");
    check(report.iterations < 20, "p-multigrid takes under 20 iterations");
  };

  // Kola forms the coarse matrices from the prolongations.
  const kola::SparseMatrix<double> A = laplacian(quartic);
  solve("assembled", A, {A, {prolongation(quartic, quadratic), prolongation(quadratic, linear)}});

  // Only the matrix of degree 1 is assembled, for the algebraic levels.
  const std::vector levels = {matrix_free_level(quartic, quadratic), matrix_free_level(quadratic, linear)};
  solve("matrix-free", levels[0].matrix, {levels, laplacian(linear)});
}

}  // namespace

int main(int argc, char** argv) { return run(argc, argv, high_order); }
