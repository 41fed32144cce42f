// Steady flow round a cylinder at a Reynolds number of 20: case 2D-1 of Schäfer and Turek (Notes on Numerical Fluid
// Mechanics 52, 1996). Newton's method on Taylor-Hood elements starts from Stokes flow, and keeps one solver.
#include <cstdio>
#include <kola/kola.hpp>

#include "support/channel.hpp"
#include "support/kernels.hpp"
#include "support/program.hpp"

using namespace example;

namespace {

constexpr double viscosity = 1e-3, mean_speed = 0.2;

/// A cell has both velocities of each of its nine nodes, and then the pressures of its corners.
constexpr int velocities = 18, size = velocities + 4;

/// The shape functions of a curved cell, at one point of Gauss's rule.
struct Shapes {
  KOKKOS_FUNCTION Shapes(const double (&nodes)[9][2], int q) {
    double jacobian[2][2] = {}, slopes[9][2];
    const double gauss[] = {-std::sqrt(0.6), 0, std::sqrt(0.6)}, s = gauss[q % 3], t = gauss[q / 3];
    const double of_s[] = {s * (s - 1) / 2, 1 - s * s, s * (s + 1) / 2}, by_s[] = {s - 0.5, -2 * s, s + 0.5};
    const double of_t[] = {t * (t - 1) / 2, 1 - t * t, t * (t + 1) / 2}, by_t[] = {t - 0.5, -2 * t, t + 0.5};
    for (int i = 0; i < 9; ++i) {
      value[i] = of_s[i % 3] * of_t[i / 3];
      slopes[i][0] = by_s[i % 3] * of_t[i / 3];
      slopes[i][1] = of_s[i % 3] * by_t[i / 3];
      for (int k = 0; k < 4; ++k) jacobian[k / 2][k % 2] += nodes[i][k / 2] * slopes[i][k % 2];
    }
    const double determinant = jacobian[0][0] * jacobian[1][1] - jacobian[0][1] * jacobian[1][0];
    for (int i = 0; i < 9; ++i) {
      gradient[i][0] = (jacobian[1][1] * slopes[i][0] - jacobian[1][0] * slopes[i][1]) / determinant;
      gradient[i][1] = (jacobian[0][0] * slopes[i][1] - jacobian[0][1] * slopes[i][0]) / determinant;
    }
    for (int i = 0; i < 4; ++i) pressure[i] = (i % 2 == 0 ? 1 - s : 1 + s) * (i < 2 ? 1 - t : 1 + t) / 4;
    weight = determinant * (q % 3 == 1 ? 8 : 5) * (q / 3 == 1 ? 8 : 5) / 81;
  }

  double value[9], gradient[9][2], pressure[4], weight;
};

/// Adds one point's part of −νΔu + (w·∇)u + (u·∇)w + ∇p = (w·∇)w and −∇·u = 0, for the last velocity w.
KOKKOS_INLINE_FUNCTION void add_newton_step(const Shapes& at, const double (&last)[9][2], double* matrix,
                                            double* load) {
  double w[2] = {}, slope[2][2] = {};
  for (int i = 0; i < velocities; ++i) {
    w[i % 2] += at.value[i / 2] * last[i / 2][i % 2];
    for (int d = 0; d < 2; ++d) slope[i % 2][d] += at.gradient[i / 2][d] * last[i / 2][i % 2];
  }
  for (int i = 0; i < velocities; ++i) {
    const int a = i % 2;
    const double test = at.weight * at.value[i / 2];
    const double* own = at.gradient[i / 2];
    load[i] += test * (w[0] * slope[a][0] + w[1] * slope[a][1]);
    for (int j = 0; j < velocities; ++j) {
      const double* other = at.gradient[j / 2];
      matrix[size * i + j] += test * slope[a][j % 2] * at.value[j / 2];
      if (j % 2 == a)
        matrix[size * i + j] += at.weight * viscosity * (own[0] * other[0] + own[1] * other[1]) +
                                test * (w[0] * other[0] + w[1] * other[1]);
    }
    for (int k = velocities; k < size; ++k) {
      matrix[size * i + k] -= at.weight * at.pressure[k - velocities] * own[a];
      matrix[size * k + i] = matrix[size * i + k];
    }
  }
}

void integrate(const kola::View<int>& unknowns, const kola::View<double>& points, const kola::Vector<double>& state,
               const kola::View<double>& matrices, const kola::View<double>& loads) {
  const kola::View<const double> x = state.view();
  Kokkos::parallel_for(
      "cylinder::integrate", range(state.context(), static_cast<int>(unknowns.size()) / size), KOKKOS_LAMBDA(int cell) {
        double nodes[9][2], last[9][2];
        for (int i = 0; i < velocities; ++i) {
          nodes[i / 2][i % 2] = points(unknowns(size * cell + i));
          last[i / 2][i % 2] = x(unknowns(size * cell + i));
        }
        for (int k = 0; k < size * size; ++k) matrices(size * size * cell + k) = loads(size * cell + k % size) = 0;
        for (int q = 0; q < 9; ++q)
          add_newton_step(Shapes(nodes, q), last, &matrices(size * size * cell), &loads(size * cell));
      });
}

/// The velocities come first, node by node. Returns the number of unknowns.
int number_unknowns(const Channel& channel, std::vector<int>& of_cells) {
  std::vector<int> pressure_at(channel.nodes(), -1);
  int count = 2 * channel.nodes();
  for (int cell = 0; cell < channel.cells(); ++cell) {
    for (int i = 0; i < velocities; ++i) of_cells.push_back(2 * channel.cell_nodes[9 * cell + i / 2] + i % 2);
    for (const int corner : Channel::corners) {
      int& pressure = pressure_at[channel.cell_nodes[9 * cell + corner]];
      if (pressure < 0) pressure = count++;
      of_cells.push_back(pressure);
    }
  }
  return count;
}

kola::DirichletConditions<double> inflow_and_walls(const Channel& channel, const kola::Partition& unknowns) {
  std::vector<int> fixed;
  std::vector<double> values;
  for (int node = 0; node < channel.nodes(); ++node) {
    if (channel.boundaries[node] == Channel::Boundary::none) continue;
    const double y = channel.points[2 * node + 1] / Channel::height;
    fixed.insert(fixed.end(), {2 * node, 2 * node + 1});
    values.insert(values.end(),
                  {channel.boundaries[node] == Channel::Boundary::inlet ? 6 * mean_speed * y * (1 - y) : 0, 0});
  }
  kola::DirichletConditions<double> conditions(unknowns, fixed);
  conditions.set_values(values);
  return conditions;
}

void cylinder() {
  const Channel channel(12);
  std::vector<int> of_cells;
  const kola::Partition unknowns(number_unknowns(channel, of_cells));
  const kola::View<int> connectivity = device_copy("cylinder::unknowns", of_cells);
  const kola::View<double> points = device_copy("cylinder::points", channel.points);
  const auto matrices = device_array<double>("cylinder::matrices", size * size * channel.cells());
  const auto loads = device_array<double>("cylinder::loads", size * channel.cells());
  kola::Assembler<double> assembler(unknowns, connectivity, size);
  kola::DirichletConditions<double> conditions = inflow_and_walls(channel, unknowns);

  std::optional<kola::Solver<double>> solver;
  kola::Vector<double> x(unknowns), load(unknowns), b(unknowns);
  for (int step = 0, iterations = -1; iterations != 0; ++step) {  // until the last x solves its own system
    check(step < 10, "Newton's method converges");
    integrate(connectivity, points, x, matrices, loads);
    assembler.assemble(matrices);
    assembler.assemble(load, loads);
    conditions.apply(assembler.matrix());
    conditions.apply(b = load);
    // A plane mesh of this size would otherwise be solved directly.
    if (!solver) solver.emplace(assembler.matrix(), kola::Options().set("auto.direct", "false"));
    const kola::Report report = solver->solve(x, b);
    check(report);
    iterations = report.iterations;
    std::printf("step %d: residual %.1e, then %d iterations with %s\n", step, report.initial_relative_residual,
                iterations, report.preconditioner.c_str());
  }

  const std::vector<double> reactions = conditions.reactions(x, load).to_host(), solution = x.to_host();
  double coefficients[2] = {};
  Field velocity{"velocity", {}, 3};
  for (int node = 0; node < channel.nodes(); ++node) {
    velocity.values.insert(velocity.values.end(), {solution[2 * node], solution[2 * node + 1], 0});
    for (int d = 0; d < 2 && channel.boundaries[node] == Channel::Boundary::cylinder; ++d)
      coefficients[d] -= reactions[2 * node + d] / (mean_speed * mean_speed * Channel::radius);
  }
  channel.write_vtk("cylinder", {velocity});
  std::printf("drag %.4f, lift %.5f\n", coefficients[0], coefficients[1]);
  check(coefficients[0] > 5.57 && coefficients[0] < 5.59, "the drag lies within the published 5.57 to 5.59");
  check(coefficients[1] > 0.0104 && coefficients[1] < 0.0110, "the lift lies within the published 0.0104 to 0.0110");
}

}  // namespace

int main(int argc, char** argv) { return run(argc, argv, cylinder); }
