// Linear elements on a mesh of tetrahedra, for kernels.
#pragma once

#include <cmath>

#include "kernels.hpp"
#include "mesh.hpp"
#include "point.hpp"

namespace example {

/// One cell, with a quadrature rule of degree 5.
struct Tetrahedron {
  static constexpr int points = 14;

  struct QuadraturePoint {
    double shapes[4];
    Point position;
    double weight;
  };

  Point corners[4];
  Point gradients[4];  ///< Of the shape functions.
  double volume;

  /// Two sets of four points towards the corners, then six towards the edges.
  KOKKOS_FUNCTION QuadraturePoint point(int q) const {
    const double small[] = {0.3108859192633006, 0.0927352503108912, 0.0455037041256496};
    const double weights[] = {0.1126879257180159, 0.0734930431163619, 0.0425460207770815};
    const int edges[] = {0b0011, 0b0101, 0b1001, 0b0110, 0b1010, 0b1100};
    const int set = q < 8 ? q / 4 : 2;
    const int towards = q < 8 ? 1 << q % 4 : edges[q - 8];
    const double large = q < 8 ? 1 - 3 * small[set] : 0.5 - small[set];
    QuadraturePoint at{{}, {}, weights[set] * volume};
    for (int i = 0; i < 4; ++i) {
      at.shapes[i] = (towards >> i & 1) != 0 ? large : small[set];
      for (int d = 0; d < 3; ++d) at.position[d] += at.shapes[i] * corners[i][d];
    }
    return at;
  }
};

/// A mesh on the device. Kernels capture it by value.
struct Tetrahedra {
  explicit Tetrahedra(const Mesh& mesh)
      : cells(mesh.cells()),
        coordinates(device_copy("Tetrahedra::coordinates", mesh.coordinates)),
        corners(device_copy("Tetrahedra::corners", mesh.corners)) {}

  KOKKOS_FUNCTION Point position(int node) const {
    return {{coordinates(3 * node), coordinates(3 * node + 1), coordinates(3 * node + 2)}};
  }

  KOKKOS_FUNCTION Tetrahedron cell(int index) const {
    Tetrahedron t{};
    for (int i = 0; i < 4; ++i) t.corners[i] = position(corners(4 * index + i));
    for (int i = 0; i < 4; ++i) {
      // A shape function rises along the normal of the opposite face, from 0 there to 1 at its corner.
      const Point& base = t.corners[(i + 1) % 4];
      const Point normal = cross(from_to(base, t.corners[(i + 2) % 4]), from_to(base, t.corners[(i + 3) % 4]));
      const double rise = dot(normal, from_to(base, t.corners[i]));
      for (int d = 0; d < 3; ++d) t.gradients[i][d] = normal[d] / rise;
      t.volume = std::fabs(rise) / 6;
    }
    return t;
  }

  int cells;
  kola::View<double> coordinates;
  kola::View<int> corners;
};

}  // namespace example
