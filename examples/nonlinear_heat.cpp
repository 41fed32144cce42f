// Heat conduction ∂u/∂t − ∇·(k(u)∇u) = f in the unit cube, where f drives a hot spot along a known path. Each step of
// BDF2 takes k from an extrapolated temperature, so it has a new matrix. The run is repeated with ever more reuse.
#include <charconv>
#include <cmath>
#include <cstdio>
#include <kola/kola.hpp>
#include <optional>

#include "support/bricks.hpp"
#include "support/program.hpp"
#include "support/vtk.hpp"

using namespace example;

namespace {

using Cube = Bricks<1>;

constexpr double sharpness = 6, speed = 0.4;

KOKKOS_INLINE_FUNCTION double conductivity(double u) { return 1 + 4 * u * u; }
KOKKOS_INLINE_FUNCTION Point from_spot(const Point& x, double t) { return from_to({{0.3 + speed * t, 0.45, 0.4}}, x); }

KOKKOS_INLINE_FUNCTION double exact(const Point& x, double t) {
  const Point r = from_spot(x, t);
  return std::exp(-sharpness * dot(r, r));
}

/// f = ∂u/∂t − k Δu − k′ |∇u|²
KOKKOS_INLINE_FUNCTION double source(const Point& x, double t) {
  const Point r = from_spot(x, t);
  const double u = exact(x, t), s = 2 * sharpness;
  return s * speed * r[0] * u - conductivity(u) * (s * s * dot(r, r) - 3 * s) * u - 8 * u * s * s * dot(r, r) * u * u;
}

void set_exact(const Grid& nodes, double t, kola::Vector<double>& temperature) {
  const kola::View<double> u = temperature.view();
  Kokkos::parallel_for(
      "heat::set_exact", range(temperature.context(), nodes.size()),
      KOKKOS_LAMBDA(int node) { u(node) = exact(nodes.position(node), t); });
}

struct CellArrays {
  kola::View<double> matrices, loads;
};

/// For the step to time t: (3u − 4 last + older) / 2dt − ∇·(k(2 last − older)∇u) = f.
void integrate(const Cube& cube, double t, double dt, const kola::Vector<double>& last,
               const kola::Vector<double>& older, const CellArrays& out) {
  const kola::View<const double> u1 = last.view(), u2 = older.view();
  Kokkos::parallel_for(
      "heat::integrate", range(last.context(), cube.cells.size()), KOKKOS_LAMBDA(int cell) {
        double matrix[8][8] = {}, load[8] = {};
        for (int q = 0; q < Cube::points; ++q) {
          Shape shapes[8];
          double v1 = 0, v2 = 0;
          for (int i = 0; i < 8; ++i) {
            shapes[i] = cube.shape(i, q);
            v1 += shapes[i].value * u1(cube.node(cell, i));
            v2 += shapes[i].value * u2(cube.node(cell, i));
          }
          const double mass = cube.weight(q) * 1.5 / dt, k = cube.weight(q) * conductivity(2 * v1 - v2);
          const double f = cube.weight(q) * (source(cube.position(cell, q), t) + (2 * v1 - 0.5 * v2) / dt);
          for (int i = 0; i < 8; ++i) {
            load[i] += f * shapes[i].value;
            for (int j = 0; j < 8; ++j)
              matrix[i][j] +=
                  mass * shapes[i].value * shapes[j].value + k * dot(shapes[i].gradient, shapes[j].gradient);
          }
        }
        for (int i = 0; i < 8; ++i) {
          out.loads(8 * cell + i) = load[i];
          for (int j = 0; j < 8; ++j) out.matrices(64 * cell + 8 * i + j) = matrix[i][j];
        }
      });
}

struct Strategy {
  const char* name;
  bool starts_anew;
  std::optional<kola::Upkeep> upkeep;  ///< Unset, the solver decides.
  bool projects;
};

struct Outcome {
  int iterations = 0, setups = 0, refreshes = 0;
  double seconds = 0;  ///< In Kola, so without the element kernel.
  double error = 0;    ///< At the end, relative, in the 2-norm over the nodes.
};

/// Takes 2 × `cells` steps from t = 0 to 1.
Outcome simulate(int cells, const Strategy& strategy, bool writes = false) {
  const kola::Context context;
  const Cube cube({{cells, cells, cells}}, {{1, 1, 1}});
  const kola::View<int> nodes = connectivity(context, cube);
  const CellArrays arrays{device_array<double>("heat::matrices", 64 * cube.cells.size()),
                          device_array<double>("heat::loads", 8 * cube.cells.size())};
  const kola::Partition unknowns(cube.nodes.size(), context);
  auto walls = kola::DirichletConditions<double>::from_mask(unknowns, boundary_mask(context, cube.nodes));

  kola::Options options;
  options.preconditioner = kola::PreconditionerKind::amg;
  options.upkeep = strategy.upkeep;
  std::optional<kola::Assembler<double>> assembler;
  std::optional<kola::Solver<double>> solver;
  kola::SolutionHistory<double> history;

  const double dt = 0.5 / cells;
  kola::Vector<double> u(unknowns), older(unknowns), b(unknowns), solution(unknowns);
  set_exact(cube.nodes, 0, u);
  set_exact(cube.nodes, -dt, older);
  Outcome outcome;
  for (int step = 1; step <= 2 * cells; ++step) {
    integrate(cube, step * dt, dt, u, older, arrays);
    set_exact(cube.nodes, step * dt, solution);
    older.sadd(-1, 2, u);
    older.swap(u);  // u is now the extrapolation, which is the guess unless the history makes one
    context.fence();

    const Kokkos::Timer timer;
    const bool anew = step == 1 || strategy.starts_anew;
    if (anew) assembler.emplace(unknowns, nodes, 8);
    assembler->assemble(arrays.matrices);
    assembler->assemble(b, arrays.loads);
    walls.set_values(solution.view());
    walls.apply(assembler->matrix());
    walls.apply(b);
    if (anew) solver.emplace(assembler->matrix(), options);
    const kola::Report report = strategy.projects ? solver->solve(u, b, history) : solver->solve(u, b);
    outcome.seconds += timer.seconds();

    check(report);
    outcome.iterations += report.iterations;
    if (anew || report.upkeep == kola::Upkeep::rebuild) ++outcome.setups;
    if (report.upkeep == kola::Upkeep::refresh) ++outcome.refreshes;
    if (writes) write_vtk("nonlinear_heat_" + std::to_string(step), cube.nodes, {{"temperature", u.to_host()}});
  }
  u -= solution;
  outcome.error = u.l2_norm() / solution.l2_norm();
  return outcome;
}

int cells_from(const Arguments& arguments) {
  if (arguments.empty()) return 14;
  const std::string& text = arguments[0];
  int cells = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), cells).ptr;
  if (arguments.size() > 1 || *end != '\0' || cells < 12 || cells > 200)
    throw kola::UsageError("the only argument is the number of cells along a side, from 12 to 200.");
  return cells;
}

void nonlinear_heat(const Arguments& arguments) {
  const int cells = cells_from(arguments);
  const Strategy strategies[] = {{"new pattern and solver", true, std::nullopt, false},
                                 {"reassemble, rebuild", false, kola::Upkeep::rebuild, false},
                                 {"reassemble, refresh", false, kola::Upkeep::refresh, false},
                                 {"automatic upkeep", false, std::nullopt, false},
                                 {"and projected guesses", false, std::nullopt, true}};
  const Outcome coarse = simulate(cells / 2, strategies[0]);  // first, so that it also warms up the device

  std::printf("%d steps on %d³ cells\n", 2 * cells, cells);
  std::printf("%-23s %10s %7s %10s %8s %10s\n", "", "iterations", "setups", "refreshes", "seconds", "error");
  std::vector<Outcome> outcomes;
  for (const Strategy& strategy : strategies) {
    const Outcome& o = outcomes.emplace_back(simulate(cells, strategy, strategy.projects));
    std::printf("%-23s %10d %7d %10d %8.3f %10.3e\n", strategy.name, o.iterations, o.setups, o.refreshes, o.seconds,
                o.error);
    check(std::abs(o.error - outcomes[0].error) < 1e-6, "reuse does not change the error");
  }

  const int coarse_cells = cells / 2;
  const double order = std::log(coarse.error / outcomes[0].error) / std::log(1.0 * cells / coarse_cells);
  std::printf("order of convergence from %d³ cells: %.2f\n", coarse_cells, order);
  check(std::abs(order - 2) < 0.2, "the order of convergence is within 0.2 of 2");
  check(outcomes[3].setups + outcomes[3].refreshes < 2 * cells, "automatic upkeep keeps some preconditioners");
  check(outcomes[4].iterations < outcomes[3].iterations, "projected guesses save iterations");
}

}  // namespace

int main(int argc, char** argv) { return run(argc, argv, nonlinear_heat); }
