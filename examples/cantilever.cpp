// A steel beam, clamped at x = 0, sags under its own weight. The elements are triquadratic, since trilinear ones lock
// in bending. The tip must sink as beam theory says, and the clamp must balance the weight and its moment.
#include <cmath>
#include <cstdio>
#include <kola/kola.hpp>

#include "support/bricks.hpp"
#include "support/program.hpp"
#include "support/vtk.hpp"

using namespace example;

namespace {

constexpr double length = 2, breadth = 0.1, height = 0.1;                  // m
constexpr double young = 210e9, poisson = 0.3, unit_weight = 7850 * 9.81;  // Pa, 1, N/m³
constexpr double mu = young / (2 * (1 + poisson)), lambda = 2 * mu * poisson / (1 - 2 * poisson);

using Beam = Bricks<2>;
constexpr int n = Beam::nodes_per_cell;

/// A thread computes the 3×3 block of two nodes i and j of a cell.
kola::View<double> stiffness_matrices(const kola::Context& context, const Beam& beam) {
  auto matrices = device_array<double>("cantilever::matrices", beam.cells.size() * 9 * n * n);
  Kokkos::parallel_for(
      "cantilever::integrate_stiffness", range(context, beam.cells.size() * n * n), KOKKOS_LAMBDA(int k) {
        const int cell = k / (n * n), i = k / n % n, j = k % n;
        double block[3][3] = {};
        for (int q = 0; q < Beam::points; ++q) {
          const Point v = beam.shape(i, q).gradient, u = beam.shape(j, q).gradient;
          const double weight = beam.weight(q);
          for (int a = 0; a < 3; ++a)
            for (int b = 0; b < 3; ++b)
              block[a][b] += weight * (lambda * v[a] * u[b] + mu * v[b] * u[a] + (a == b ? mu * dot(v, u) : 0));
        }
        for (int a = 0; a < 3; ++a)
          for (int b = 0; b < 3; ++b) matrices(cell * 9 * n * n + (3 * i + a) * 3 * n + 3 * j + b) = block[a][b];
      });
  return matrices;
}

kola::View<double> weight_vectors(const kola::Context& context, const Beam& beam) {
  auto loads = device_array<double>("cantilever::loads", beam.cells.size() * 3 * n);
  Kokkos::parallel_for(
      "cantilever::integrate_weight", range(context, beam.cells.size() * n), KOKKOS_LAMBDA(int k) {
        double volume = 0;
        for (int q = 0; q < Beam::points; ++q) volume += beam.weight(q) * beam.shape(k % n, q).value;
        for (int a = 0; a < 3; ++a) loads(3 * k + a) = a == 2 ? -unit_weight * volume : 0;
      });
  return loads;
}

/// Prints a figure beside the one from theory, and checks their relative difference.
void compare(const char* what, double computed, double theory, double tolerance) {
  std::printf("%-22s %12.6g, in theory %12.6g\n", what, computed, theory);
  if (!(std::abs(computed / theory - 1) <= tolerance))
    throw kola::Error("the ", what, " is off by over ", tolerance, " of it.");
}

void cantilever() {
  const kola::Context context;
  const Beam beam({{40, 2, 2}}, {{length, breadth, height}});
  const Grid& nodes = beam.nodes;
  std::vector<double> coordinates;
  std::vector<int> clamped;
  for (int node = 0; node < nodes.size(); ++node)
    for (int a = 0; a < 3; ++a) {
      coordinates.push_back(nodes.position(node)[a]);
      if (nodes.place(node)[0] == 0) clamped.push_back(3 * node + a);
    }

  const kola::Partition unknowns(3 * nodes.size(), context);
  kola::Assembler<double> assembler(unknowns, connectivity(context, beam), n, 3);
  kola::SparseMatrix<double>& K = assembler.matrix();
  kola::Vector<double> load(unknowns), u(unknowns);
  assembler.assemble(stiffness_matrices(context, beam));
  assembler.assemble(load, weight_vectors(context, beam));

  kola::DirichletConditions<double> clamp(unknowns, clamped);
  kola::Vector<double> b = load;
  clamp.apply(K);
  clamp.apply(b);

  // From the coordinates, multigrid learns that a piece of the beam can also rotate at no cost.
  kola::Options options;
  options.preconditioner = kola::PreconditionerKind::amg;
  options.control.rtol = 1e-6;  // in so slender a solid, rounding alone leaves a residual near 1e-8
  const kola::Report translations = kola::solve(K, u, b, options);
  K.set_coordinates(coordinates, 3);
  u = 0;
  const kola::Report rigid = kola::solve(K, u, b, options);
  std::printf("%d iterations with translations alone, %d with all rigid-body modes\n", translations.iterations,
              rigid.iterations);
  check(rigid);
  check(rigid.iterations < translations.iterations, "the rigid-body modes save iterations");

  const std::vector<double> displacements = u.to_host(), reactions = clamp.reactions(u, load).to_host();
  write_vtk("cantilever", nodes, {{"displacement", displacements, 3}, {"reaction", reactions, 3}});
  double force = 0, moment = 0;
  for (int node = 0; node < nodes.size(); ++node) {
    force += reactions[3 * node + 2];
    moment -= reactions[3 * node] * nodes.position(node)[2];
  }

  // Timoshenko's beam bends and shears. The clamp also holds back the section's contraction, which it leaves out.
  const double area = breadth * height, inertia = area * height * height / 12, weight = unit_weight * area * length;
  const double sag = weight * std::pow(length, 3) / (8 * young * inertia) + weight * length / (2 * mu * area * 5 / 6);
  const int tip = nodes.index({{nodes.counts[0] - 1, nodes.counts[1] / 2, nodes.counts[2] / 2}});
  compare("sag of the tip (m)", -displacements[3 * tip + 2], sag, 0.01);
  compare("reaction force (N)", force, weight, 1e-5);
  compare("reaction moment (N m)", moment, weight * length / 2, 1e-5);
}

}  // namespace

int main(int argc, char** argv) { return run(argc, argv, cantilever); }
