// The magnetic field of a coil, from curl ν curl a = J with edge elements. The matrix is singular, as there is no
// gauge, but the load is consistent: J is given as the curl of a magnetisation. The discrete gradient is the one hint.
#include <cmath>
#include <cstdio>
#include <kola/kola.hpp>

#include "support/kernels.hpp"
#include "support/program.hpp"
#include "support/vtk.hpp"

using namespace example;

namespace {

// The winding carries a current density of 1 round the z axis, and μ₀ is 1.
constexpr double inner_radius = 0.5, outer_radius = 0.75, half_length = 0.5, core_radius = 0.3;

/// Equal cubes fill (−1, 1)³. Beyond that, each layer of cells is thicker than the last.
constexpr int even_cells = 24, outer_layers = 6, cells_a_side = even_cells + 2 * outer_layers;
constexpr double even_width = 2.0 / even_cells, growth = 1.4;

KOKKOS_INLINE_FUNCTION double grid_line(int i) {
  const int steps = i < cells_a_side / 2 ? cells_a_side / 2 - i : i - cells_a_side / 2;
  double distance = 0, width = even_width;
  for (int step = 0; step < steps; ++step) distance += step < even_cells / 2 ? width : (width *= growth);
  return i < cells_a_side / 2 ? -distance : distance;
}

KOKKOS_INLINE_FUNCTION Grid grid_of(int count) { return {{{count, count, count}}, {{1, 1, 1}}}; }

/// The edges along x come first, then those along y and z.
KOKKOS_INLINE_FUNCTION int edge_from(const Triple& vertex, int axis) {
  Grid starts = grid_of(cells_a_side + 1);
  starts.counts[axis] -= 1;
  return axis * starts.size() + starts.index(vertex);
}

/// Edge 4a + 2c + b of a cell runs along axis a, at the end b of the next axis and the end c of the one after.
KOKKOS_INLINE_FUNCTION int edge_of(Triple cell, int i) {
  cell[(i / 4 + 1) % 3] += i % 2;
  cell[(i / 4 + 2) % 3] += i / 2 % 2;
  return edge_from(cell, i / 4);
}

/// Of that edge's shape function, at the point t of the unit cube.
KOKKOS_INLINE_FUNCTION Point curl_of(int i, const Point& t, const Point& widths) {
  const int a = i / 4, b = (a + 1) % 3, c = (a + 2) % 3;
  const double sign_b = 2 * (i % 2) - 1, sign_c = 2 * (i / 2 % 2) - 1;
  Point curl{};
  curl[b] = (0.5 + sign_b * (t[b] - 0.5)) * sign_c / (widths[a] * widths[c]);
  curl[c] = -(0.5 + sign_c * (t[c] - 0.5)) * sign_b / (widths[a] * widths[b]);
  return curl;
}

/// Along z.
KOKKOS_INLINE_FUNCTION double magnetization(double radius, double z) {
  if (std::abs(z) > half_length || radius > outer_radius) return 0;
  return outer_radius - (radius > inner_radius ? radius : inner_radius);
}

void integrate(const kola::Context& context, double core_permeability, const kola::View<double>& matrices,
               const kola::View<double>& loads) {
  Kokkos::parallel_for(
      "coil::integrate", range(context, grid_of(cells_a_side).size()), KOKKOS_LAMBDA(int cell) {
        const Triple at = grid_of(cells_a_side).place(cell);
        Point corner{}, widths{};
        for (int d = 0; d < 3; ++d) corner[d] = grid_line(at[d]);
        for (int d = 0; d < 3; ++d) widths[d] = grid_line(at[d] + 1) - corner[d];
        for (int k = 0; k < 144; ++k) matrices(144 * cell + k) = loads(12 * cell + k % 12) = 0;
        for (int q = 0; q < 8; ++q) {
          Point t{}, x{};
          for (int d = 0; d < 3; ++d) t[d] = 0.5 + ((q >> d & 1) - 0.5) / std::sqrt(3.0);
          for (int d = 0; d < 3; ++d) x[d] = corner[d] + t[d] * widths[d];
          const double weight = widths[0] * widths[1] * widths[2] / 8, radius = std::hypot(x[0], x[1]);
          const double reluctivity = radius < core_radius && std::abs(x[2]) < half_length ? 1 / core_permeability : 1;
          for (int i = 0; i < 12; ++i) {
            const Point curl = curl_of(i, t, widths);
            loads(12 * cell + i) += weight * magnetization(radius, x[2]) * curl[2];
            for (int j = 0; j < 12; ++j)
              matrices(144 * cell + 12 * i + j) += weight * reluctivity * dot(curl, curl_of(j, t, widths));
          }
        }
      });
}

void give_gradient(kola::SparseMatrix<double>& A) {
  const Grid vertices = grid_of(cells_a_side + 1);
  std::vector<int> rows, columns;
  std::vector<double> values, points;
  for (int vertex = 0; vertex < vertices.size(); ++vertex)
    for (int axis = 0; axis < 3; ++axis) {
      const Triple at = vertices.place(vertex);
      points.push_back(grid_line(at[axis]));
      if (at[axis] == cells_a_side) continue;
      rows.insert(rows.end(), 2, edge_from(at, axis));
      columns.insert(columns.end(), {vertex, vertices.neighbour(vertex, axis, 1)});
      values.insert(values.end(), {-1, 1});
    }
  A.set_gradient(kola::SparseMatrix<double>::from_coo(A.m(), vertices.size(), rows, columns, values), points, 3);
}

/// B = curl a, at the point t of one of the equal cubes.
Point flux_density(const std::vector<double>& a, Triple cube, const Point& t) {
  for (int d = 0; d < 3; ++d) cube[d] += outer_layers;
  Point sum{};
  for (int i = 0; i < 12; ++i)
    for (int d = 0; d < 3; ++d)
      sum[d] += a[edge_of(cube, i)] * curl_of(i, t, {{even_width, even_width, even_width}})[d];
  return sum;
}

void write_field(const std::string& name, const std::vector<double>& a) {
  const Grid centres{grid_of(even_cells).counts, {{even_width, even_width, even_width}}};
  Field field{"B", {}, 3};
  for (int cube = 0; cube < centres.size(); ++cube)
    for (int d = 0; d < 3; ++d) field.values.push_back(flux_density(a, centres.place(cube), {{0.5, 0.5, 0.5}})[d]);
  write_vtk(name, centres, {field});
}

void coil() {
  const Grid cells = grid_of(cells_a_side);
  std::vector<int> edges(12 * cells.size());
  for (int k = 0; k < 12 * cells.size(); ++k) edges[k] = edge_of(cells.place(k / 12), k % 12);
  const kola::Partition unknowns(3 * cells_a_side * (cells_a_side + 1) * (cells_a_side + 1));
  kola::Assembler<double> assembler(unknowns, edges, 12);
  const auto matrices = device_array<double>("coil::matrices", 144 * cells.size());
  const auto loads = device_array<double>("coil::loads", 12 * cells.size());

  const auto field_at_centre = [&](const char* name, double core_permeability) {
    kola::Vector<double> a(unknowns), b(unknowns);
    integrate(unknowns.context(), core_permeability, matrices, loads);
    assembler.assemble(matrices);
    assembler.assemble(b, loads);
    give_gradient(assembler.matrix());
    const kola::Report report = kola::solve(assembler.matrix(), a, b);
    check(report);
    const std::vector<double> potential = a.to_host();
    write_field(name, potential);
    const double field = flux_density(potential, grid_of(even_cells / 2).counts, {{0, 0, 0}})[2];
    std::printf("%s: B = %.5f at the centre, after %d iterations with %s\n", name, field, report.iterations,
                report.preconditioner.c_str());
    return field;
  };

  const double in_air = field_at_centre("coil_in_air", 1);
  const double exact = half_length * (std::asinh(outer_radius / half_length) - std::asinh(inner_radius / half_length));
  std::printf("Biot and Savart give %.5f\n", exact);
  check(std::abs(in_air / exact - 1) < 0.01, "the field in air is within 1% of Biot and Savart's");
  check(field_at_centre("coil_with_core", 1000) > 3 * in_air, "an iron core concentrates the field");
}

}  // namespace

int main(int argc, char** argv) { return run(argc, argv, coil); }
