// Compares mixed and classical coarsening on −Δu + w·∇u = 1 as the cell Péclet number grows. The threshold between
// them, in source/multigrid/skew.cpp, comes from this table.
//
//   kola_peclet_sweep [ROWS]
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <kola/kola.hpp>
#include <vector>

namespace {

using Point = std::array<double, 3>;
using Step = std::array<int, 3>;

enum class Scheme { upwind, central, supg };

/// A grid of unit spacing with Dirichlet walls.
struct Flow {
  const char* name;
  int dimension;
  Scheme scheme;
  Point (*wind)(double x, double y);  ///< On (−1, 1)², for a cell Péclet number of 1.
};

Point aligned(double /*x*/, double /*y*/) { return {1, 0, 0}; }
Point oblique(double /*x*/, double /*y*/) { return {0.8, -0.6, 0}; }
Point vortex(double x, double y) { return {y * (1 - x * x), -x * (1 - y * y), 0.1}; }

constexpr std::array<Flow, 8> flows = {{{"2D aligned, upwind", 2, Scheme::upwind, aligned},
                                        {"2D oblique, upwind", 2, Scheme::upwind, oblique},
                                        {"2D vortex, upwind", 2, Scheme::upwind, vortex},
                                        {"2D vortex, SUPG", 2, Scheme::supg, vortex},
                                        {"3D oblique, upwind", 3, Scheme::upwind, oblique},
                                        {"3D vortex, upwind", 3, Scheme::upwind, vortex},
                                        {"3D vortex, central", 3, Scheme::central, vortex},
                                        {"3D vortex, SUPG", 3, Scheme::supg, vortex}}};

/// Entry (d, e) of the diffusion tensor, with what the scheme adds. SUPG adds τ w wᵀ (Brooks and Hughes, 1982).
double diffusion(Scheme scheme, const Point& w, int d, int e) {
  const double identity = d == e ? 1 : 0;
  if (scheme == Scheme::central) return identity;
  if (scheme == Scheme::upwind) return identity * (1 + std::abs(w[d]) / 2);
  return identity + w[d] * w[e] / std::hypot(2 * std::hypot(w[0], w[1], w[2]), 12);
}

/// A node's coupling to the one a step away, as tensor products of one-dimensional stencils. SUPG has the mass
/// matrix of linear elements, and the differences have the identity.
double coupling(const Flow& flow, const Point& w, const Step& step) {
  const auto mass_without = [&](int d, int e) {
    double product = 1;
    for (int f = 0; f < flow.dimension; ++f)
      if (f != d && f != e)
        product *= flow.scheme == Scheme::supg ? (step[f] == 0 ? 4.0 : 1.0) / 6 : (step[f] == 0 ? 1 : 0);
    return product;
  };
  double sum = 0;
  for (int d = 0; d < flow.dimension; ++d) {
    sum += w[d] * step[d] / 2 * mass_without(d, d);
    for (int e = 0; e < flow.dimension; ++e) {
      const double second_derivative = d == e ? (step[d] == 0 ? -2 : 1) : step[d] * step[e] / 4.0;
      sum -= diffusion(flow.scheme, w, d, e) * second_derivative * mass_without(d, e);
    }
  }
  return sum;
}

struct System {
  kola::SparseMatrix<double> A;
  double skew;  ///< The largest Σⱼ |aᵢⱼ − aⱼᵢ| / (2 aᵢᵢ) of a row.
};

System discretize(const Flow& flow, int side, double peclet) {
  const auto wind_at = [&](int i, int j) {
    Point w = flow.wind(2.0 * (i + 1) / (side + 1) - 1, 2.0 * (j + 1) / (side + 1) - 1);
    for (int d = 0; d < 3; ++d) w[d] *= d < flow.dimension ? peclet : 0;
    return w;
  };
  const int layers = flow.dimension == 3 ? side : 1;
  const int count = side * side * layers;
  std::vector<int> rows, columns;
  std::vector<double> values;
  double largest_skew = 0;
  for (int row = 0; row < count; ++row) {
    const Step node = {row % side, row / side % side, row / side / side};
    const Point w = wind_at(node[0], node[1]);
    double skew = 0;
    for (int neighbour = 0; neighbour < 27; ++neighbour) {
      const Step step = {neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1};
      const int i = node[0] + step[0], j = node[1] + step[1], k = node[2] + step[2];
      if (std::min({i, j, k}) < 0 || std::max(i, j) >= side || k >= layers) continue;
      const double value = coupling(flow, w, step);
      const double mirror = coupling(flow, wind_at(i, j), {-step[0], -step[1], -step[2]});
      if (value == 0 && mirror == 0) continue;
      rows.push_back(row);
      columns.push_back(i + side * (j + side * k));
      values.push_back(value);
      skew += std::abs(value - mirror) / 2;
    }
    largest_skew = std::max(largest_skew, skew / coupling(flow, w, {0, 0, 0}));
  }
  return {kola::SparseMatrix<double>::from_coo(count, count, rows, columns, values), largest_skew};
}

/// Prints the iterations, the operator complexity and the work in products with A, which it returns. An iteration of
/// BiCGStab takes two products and two cycles, and a cycle passes twice over the matrix of each level.
double print_work(const kola::SparseMatrix<double>& A, const char* coarsening) {
  kola::Options options;
  options.set("solver", "bicgstab").set("preconditioner", "amg").set("max_iterations", "60");
  kola::Solver<double> solver(A, options.set("amg.coarsening", coarsening));
  kola::Vector<double> x(A.domain());
  const kola::Report report = solver.solve(x, kola::Vector<double>(std::vector<double>(A.m(), 1)));
  const double complexity = solver.hierarchy()->operator_complexity();
  const double work = report.converged() ? 2 * report.iterations * (1 + 2 * complexity) : HUGE_VAL;
  std::printf(" | %3d %5.2f %4.0f", report.iterations, complexity, work);
  return work;
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int rows = argc > 1 ? std::atoi(argv[1]) : 250000;
  if (rows < 1) throw kola::UsageError("the argument is the number of rows, as in 250000.");
  std::puts("Péclet number, skew | iterations, complexity and work of mixed | of classical | ratio | what auto takes");
  for (const Flow& flow : flows) {
    std::puts(flow.name);
    const auto side = static_cast<int>(std::lround(std::pow(rows, 1.0 / flow.dimension)));
    for (const double peclet : {0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 10.0, 30.0}) {
      const System system = discretize(flow, side, peclet);
      std::printf("%6.2f %5.3f", peclet, system.skew);
      const double mixed = print_work(system.A, "mixed");
      const double classical = print_work(system.A, "classical");
      const bool takes_mixed = kola::PreconditionAMG<double>(system.A).summary().coarsening == kola::Coarsening::mixed;
      std::printf(" | %5.2f | %s\n", mixed / classical, takes_mixed ? "mixed" : "classical");
    }
  }
  return 0;
} catch (const kola::Error& error) {
  std::fprintf(stderr, "kola_peclet_sweep: %s\n", error.what());
  return 2;
}
