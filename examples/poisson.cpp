// Solves −Δu = f with linear elements on Gmsh meshes, on any number of ranks. The solution is known, and gives f and
// the boundary values. From one mesh to the next, the L2 error must fall with the square of the cells' size.
#include <cmath>
#include <cstdio>
#include <kola/kola.hpp>

#include "support/gmsh.hpp"
#include "support/ranks.hpp"
#include "support/tetrahedra.hpp"
#include "support/vtk.hpp"

using namespace example;

namespace {

KOKKOS_INLINE_FUNCTION double exact(const Point& x) { return std::sin(2 * x[0] + x[1]) * std::cos(2 * x[2]); }
KOKKOS_INLINE_FUNCTION double source(const Point& x) { return 9 * exact(x); }

/// Computes each cell's matrix and load, and sums them.
void assemble(const Tetrahedra& mesh, kola::Assembler<double>& assembler, kola::Vector<double>& b) {
  const auto matrices = device_array<double>("poisson::matrices", 16 * mesh.cells);
  const auto loads = device_array<double>("poisson::loads", 4 * mesh.cells);
  Kokkos::parallel_for(
      "poisson::integrate", range(b.context(), mesh.cells), KOKKOS_LAMBDA(int cell) {
        const Tetrahedron t = mesh.cell(cell);
        double load[4] = {};
        for (int q = 0; q < Tetrahedron::points; ++q) {
          const auto at = t.point(q);
          const double f = source(at.position);
          for (int i = 0; i < 4; ++i) load[i] += at.weight * at.shapes[i] * f;
        }
        for (int i = 0; i < 4; ++i) {
          loads(4 * cell + i) = load[i];
          for (int j = 0; j < 4; ++j) matrices(16 * cell + 4 * i + j) = t.volume * dot(t.gradients[i], t.gradients[j]);
        }
      });
  assembler.assemble(matrices);
  assembler.assemble(b, loads);
}

/// Over all ranks. `u` has a value for each of this rank's nodes.
double l2_error(const kola::Context& context, const Tetrahedra& mesh, const kola::View<double>& u) {
  kola::Vector<double> squares(kola::Partition::from_owned_size(mesh.cells, context));
  const kola::View<double> square = squares.view();
  Kokkos::parallel_for(
      "poisson::measure_error", range(context, mesh.cells), KOKKOS_LAMBDA(int cell) {
        const Tetrahedron t = mesh.cell(cell);
        for (int q = 0; q < Tetrahedron::points; ++q) {
          const auto at = t.point(q);
          double error = -exact(at.position);
          for (int i = 0; i < 4; ++i) error += at.shapes[i] * u(mesh.corners(4 * cell + i));
          square(cell) += at.weight * error * error;
        }
      });
  return std::sqrt(squares.l1_norm());
}

struct Outcome {
  int cells, iterations;
  double error;
};

Outcome solve_on(const kola::Context& context, const Mesh& whole) {
  const kola::Communicator& ranks = context.communicator();
  const Share share = share_of(whole, ranks.rank(), ranks.size());
  const Tetrahedra mesh(share);
  const auto unknowns = kola::Partition::from_local_numbering(share.owned_nodes, share.labels, context);

  kola::Assembler<double> assembler(unknowns, mesh.corners, 4);
  kola::Vector<double> b(unknowns), u(unknowns);
  assemble(mesh, assembler, b);

  std::vector<double> boundary_values;
  for (const int node : share.boundary) {
    const double* x = &share.coordinates[3 * node];
    boundary_values.push_back(exact({{x[0], x[1], x[2]}}));
  }
  kola::DirichletConditions<double> boundary(unknowns, share.boundary);
  boundary.set_values(boundary_values);
  boundary.apply(assembler.matrix());
  boundary.apply(b);

  const kola::Report report = kola::solve(assembler.matrix(), u, b);
  check(report);

  const kola::View<double> at_nodes = owned_and_ghost_values(u);
  write_vtk("poisson", share, {{"u", host_copy(at_nodes)}}, ranks);
  return {whole.cells(), report.iterations, l2_error(context, mesh, at_nodes)};
}

void poisson(const kola::Context& context, const Arguments& files) {
  if (files.empty()) throw kola::UsageError("name one or more Gmsh meshes of one solid, from coarse to fine.");
  const bool prints = context.communicator().rank() == 0;
  Outcome last = solve_on(context, read_gmsh(files[0]));
  if (prints) std::printf("%9s %11s %11s %6s\n", "cells", "iterations", "L2 error", "order");
  if (prints) std::printf("%9d %11d %11.3e\n", last.cells, last.iterations, last.error);
  for (std::size_t i = 1; i < files.size(); ++i) {
    const Outcome next = solve_on(context, read_gmsh(files[i]));
    if (next.cells <= last.cells) throw kola::UsageError("", files[i], " is no finer than the mesh before it.");
    const double refinement = std::cbrt(1.0 * next.cells / last.cells);
    const double order = std::log(last.error / next.error) / std::log(refinement);
    if (prints) std::printf("%9d %11d %11.3e %6.2f\n", next.cells, next.iterations, next.error, order);
    check(std::abs(order - 2) < 0.2, "the order of convergence is within 0.2 of 2");
    last = next;
  }
}

}  // namespace

int main(int argc, char** argv) { return run_on_ranks(argc, argv, poisson); }
