// The lowest vibration modes of a steel beam in SI units, free and then clamped at one end. The free one starts with
// its six rigid motions. The frequencies of bending must be those of Euler and Bernoulli's theory.
#include <cmath>
#include <cstdio>
#include <kola/kola.hpp>

#include "support/bricks.hpp"
#include "support/program.hpp"
#include "support/vtk.hpp"

using namespace example;

namespace {

constexpr double length = 2, breadth = 0.06, height = 0.04;     // m
constexpr double young = 210e9, poisson = 0.3, density = 7850;  // Pa, 1, kg/m³
constexpr double mu = young / (2 * (1 + poisson)), lambda = 2 * mu * poisson / (1 - 2 * poisson);

using Beam = Bricks<2>;
constexpr int n = Beam::nodes_per_cell, size = 3 * n;

/// The matrices of stiffness × K + mass × M, a thread for each entry.
kola::View<double> cell_matrices(const kola::Context& context, const Beam& beam, double stiffness, double mass) {
  auto matrices = device_array<double>("vibration::matrices", beam.cells.size() * size * size);
  Kokkos::parallel_for(
      "vibration::integrate", range(context, beam.cells.size() * size * size), KOKKOS_LAMBDA(int k) {
        const int row = k / size % size, column = k % size, a = row % 3, b = column % 3;
        double sum = 0;
        for (int q = 0; q < Beam::points; ++q) {
          const Shape v = beam.shape(row / 3, q), u = beam.shape(column / 3, q);
          double term = stiffness * (lambda * v.gradient[a] * u.gradient[b] + mu * v.gradient[b] * u.gradient[a]);
          if (a == b) term += stiffness * mu * dot(v.gradient, u.gradient) + mass * density * v.value * u.value;
          sum += beam.weight(q) * term;
        }
        matrices(k) = sum;
      });
  return matrices;
}

double frequency(double eigenvalue) { return std::sqrt(std::abs(eigenvalue)) / (2 * pi); }

/// Of bending across a section of this thickness, where the root is that of the supports' characteristic equation.
double bending_frequency(double root, double thickness) {
  return frequency(std::pow(root / length, 4) * young * thickness * thickness / (12 * density));
}

/// Writes the modes, and compares those after the rigid ones with the first two roots in either plane.
void compare(const char* name, const Grid& nodes, const kola::Eigenpairs<double>& found, int rigid, double first,
             double second) {
  check(found.report);
  std::vector<Field> shapes;
  for (const kola::Vector<double>& mode : found.vectors)
    shapes.push_back({"mode " + std::to_string(shapes.size() + 1), mode.to_host(), 3});
  write_vtk(std::string("vibration_") + name, nodes, shapes);

  std::printf("%s, after %d iterations\n", name, found.report.iterations);
  for (int j = 0; j < rigid; ++j) check(frequency(found.eigenvalues[j]) < 0.1, "a rigid motion has no frequency");
  for (int j = 0; j < 4; ++j) {
    const double computed = frequency(found.eigenvalues[rigid + j]);
    const double theory = bending_frequency(j < 2 ? first : second, j % 2 == 0 ? height : breadth);
    std::printf("  mode %2d: %7.2f Hz, in theory %7.2f\n", rigid + j + 1, computed, theory);
    check(std::abs(computed / theory - 1) < 0.015, "the frequencies are within 1.5% of theory");
  }
}

void vibration() {
  const kola::Context context;
  const Beam beam({{40, 1, 1}}, {{length, breadth, height}});
  std::vector<double> coordinates;
  std::vector<int> at_root;
  for (int row = 0; row < 3 * beam.nodes.size(); ++row) {
    coordinates.push_back(beam.nodes.position(row / 3)[row % 3]);
    if (beam.nodes.place(row / 3)[0] == 0) at_root.push_back(row);
  }
  const kola::Partition unknowns(3 * beam.nodes.size(), context);
  kola::Assembler<double> assembler(unknowns, connectivity(context, beam), n, 3);
  assembler.assemble(cell_matrices(context, beam, 0, 1));
  const kola::SparseMatrix<double> M = assembler.matrix();
  assembler.assemble(cell_matrices(context, beam, 1, 0));
  kola::SparseMatrix<double>& K = assembler.matrix();
  K.set_coordinates(coordinates, 3);

  compare("free", beam.nodes, kola::modes(K, M, {10}), 6, 4.7300, 7.8532);
  kola::DirichletConditions<double>(unknowns, at_root).apply(K);  // M may keep those rows as they are
  compare("clamped", beam.nodes, kola::modes(K, M, {4}), 0, 1.8751, 4.6941);
}

}  // namespace

int main(int argc, char** argv) { return run(argc, argv, vibration); }
