// Trilinear or triquadratic elements that fill a box, for kernels.
#pragma once

#include "grid.hpp"
#include "kernels.hpp"

namespace example {

/// A shape function at a quadrature point.
struct Shape {
  double value;
  Point gradient;
};

/// Equal bricks with Gauss's rule. Within one, nodes and quadrature points are numbered with x running fastest.
template <int degree>
struct Bricks {
  static_assert(degree == 1 || degree == 2);
  static constexpr int width = degree + 1;
  static constexpr int nodes_per_cell = width * width * width;
  static constexpr int points = nodes_per_cell;

  Bricks(const Triple& counts, const Point& lengths) : cells{counts, {}} {
    for (int d = 0; d < 3; ++d) {
      cells.spacing[d] = lengths[d] / counts[d];
      nodes.counts[d] = degree * counts[d] + 1;
      nodes.spacing[d] = cells.spacing[d] / degree;
    }
  }

  /// The cell's i-th node.
  KOKKOS_FUNCTION int node(int cell, int i) const {
    return degree * nodes.index(cells.place(cell)) + nodes.index(split(i));
  }

  KOKKOS_FUNCTION Shape shape(int i, int q) const {
    Shape result{1, {{1, 1, 1}}};
    for (int d = 0; d < 3; ++d) {
      double value = 1, slope = 0;  // of Lagrange's polynomial, by the product rule
      for (int own = split(i)[d], other = 0; other < width; ++other) {
        if (other == own) continue;
        const double factor = (degree * gauss_point(split(q)[d]) - other) / (own - other);
        slope = slope * factor + value / ((own - other) * nodes.spacing[d]);
        value *= factor;
      }
      result.value *= value;
      for (int e = 0; e < 3; ++e) result.gradient[e] *= e == d ? slope : value;
    }
    return result;
  }

  KOKKOS_FUNCTION Point position(int cell, int q) const {
    Point x = cells.position(cell);
    for (int d = 0; d < 3; ++d) x[d] += gauss_point(split(q)[d]) * cells.spacing[d];
    return x;
  }

  KOKKOS_FUNCTION double weight(int q) const {
    double product = 1;
    for (int d = 0; d < 3; ++d) product *= gauss_weight(split(q)[d]) * cells.spacing[d];
    return product;
  }

  /// The sum of term(cell, i) over the cells whose i-th node this is.
  template <class Term>
  KOKKOS_FUNCTION double sum_around(int centre, const Term& term) const {
    const Triple at = nodes.place(centre);
    double sum = 0;
    for (int octant = 0; octant < 8; ++octant) {
      Triple cell{}, within{};
      bool exists = true;
      for (int d = 0; d < 3; ++d) {
        cell[d] = at[d] / degree - (octant >> d & 1);
        within[d] = at[d] - degree * cell[d];
        exists = exists && cell[d] >= 0 && cell[d] < cells.counts[d] && within[d] < width;
      }
      if (exists) sum += term(cells.index(cell), within[0] + width * (within[1] + width * within[2]));
    }
    return sum;
  }

  Grid cells;
  Grid nodes{};

 private:
  KOKKOS_FUNCTION static Triple split(int i) { return {{i % width, i / width % width, i / width / width}}; }

  /// On (0, 1).
  KOKKOS_FUNCTION static double gauss_point(int k) {
    return 0.5 + (2 * k - degree) * (degree == 1 ? 0.28867513459481287 : 0.19364916731037085);
  }

  KOKKOS_FUNCTION static double gauss_weight(int k) { return degree == 1 ? 0.5 : (k == 1 ? 8.0 : 5.0) / 18; }
};

/// The nodes of each cell in turn, as an Assembler takes them.
template <int degree>
kola::View<int> connectivity(const kola::Context& context, const Bricks<degree>& bricks) {
  constexpr int n = Bricks<degree>::nodes_per_cell;
  kola::View<int> nodes = device_array<int>("Bricks::connectivity", n * bricks.cells.size());
  Kokkos::parallel_for(
      "Bricks::connect", range(context, n * bricks.cells.size()),
      KOKKOS_LAMBDA(int k) { nodes(k) = bricks.node(k / n, k % n); });
  return nodes;
}

/// 1 for each node on the box's boundary, and 0 for the others.
inline kola::View<int> boundary_mask(const kola::Context& context, const Grid& nodes) {
  kola::View<int> mask = device_array<int>("Bricks::boundary", nodes.size());
  Kokkos::parallel_for(
      "Bricks::mark_boundary", range(context, nodes.size()),
      KOKKOS_LAMBDA(int node) { mask(node) = nodes.on_boundary(node) ? 1 : 0; });
  return mask;
}

}  // namespace example
