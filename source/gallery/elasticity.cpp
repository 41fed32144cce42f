// Trilinear elasticity on a block of bricks, clamped at x = 0 and loaded in −z. Clamped nodes are eliminated.
#include <cmath>

#include "base/scramble.hpp"
#include "gallery/families.hpp"
#include "gallery/grid.hpp"
#include "gallery/rows.hpp"

namespace kola::gallery {
namespace {

using Gradient = std::array<double, 3>;

/// Rows and columns are 3 × corner + direction.
using ElementMatrix = std::array<std::array<double, 24>, 24>;

/// n × n × `layers` bricks, each 1 × 1 × `thickness`.
struct Solid {
  int n;
  int layers = n;
  double thickness = 1;
  double poisson_ratio = 0.3;
};

/// Of one corner's shape function, at the Gauss point nearest to another corner.
Gradient shape_gradient(GridPoint own, GridPoint gauss, double thickness) {
  Gradient gradient{};
  for (int d = 0; d < 3; ++d) {
    gradient[d] = own[d] == 1 ? 1 : -1;
    for (int e = 0; e < 3; ++e)
      if (e != d) gradient[d] *= 0.5 + (own[e] == gauss[e] ? 0.5 : -0.5) / std::sqrt(3.0);
  }
  gradient[2] /= thickness;
  return gradient;
}

/// ∫ λ (∇·u)(∇·v) + 2μ ε(u):ε(v) over one brick, for a Young's modulus of 1.
ElementMatrix unit_stiffness(const Solid& solid) {
  const double nu = solid.poisson_ratio;
  const double lambda = nu / ((1 + nu) * (1 - 2 * nu));
  const double mu = 0.5 / (1 + nu);
  const double gauss_weight = solid.thickness / 8;

  ElementMatrix stiffness{};
  for (int gauss = 0; gauss < 8; ++gauss)
    for (int r = 0; r < 24; ++r)
      for (int c = 0; c < 24; ++c) {
        const Gradient g = shape_gradient(corner(r / 3), corner(gauss), solid.thickness);
        const Gradient h = shape_gradient(corner(c / 3), corner(gauss), solid.thickness);
        const int i = r % 3;
        const int j = c % 3;
        const double laplace = i == j ? g[0] * h[0] + g[1] * h[1] + g[2] * h[2] : 0;
        stiffness[r][c] += (lambda * g[i] * h[j] + mu * (g[j] * h[i] + laplace)) * gauss_weight;
      }
  return stiffness;
}

class Block {
 public:
  explicit Block(const Solid& solid)
      : cells_({0, 0, 0}, {solid.n - 1, solid.n - 1, solid.layers - 1}),
        free_nodes_({1, 0, 0}, {solid.n, solid.n, solid.layers}),
        stiffness_(unit_stiffness(solid)) {}

  GridPoint node_of(Index row) const { return free_nodes_.point(row / 3); }

  int row_length(Index row) const {
    int entries = 0;
    for_each_neighbour(node_of(row), [&](GridPoint) { entries += 3; });
    return entries;
  }

  void append_row(Index i, Row& row) const {
    const GridPoint node = node_of(i);
    const Box near = neighbourhood(node);
    std::array<std::array<double, 3>, 27> sums{};
    for (int a = 0; a < 8; ++a) {
      const GridPoint cell = node - corner(a);
      if (!cells_.contains(cell)) continue;
      const double youngs_modulus = 1 + detail::uniform(cells_.number(cell));
      for (int b = 0; b < 8; ++b)
        for (int d = 0; d < 3; ++d)
          sums[near.number(cell + corner(b))][d] += youngs_modulus * stiffness_[3 * a + i % 3][3 * b + d];
    }
    for_each_neighbour(node, [&](GridPoint other) {
      for (int d = 0; d < 3; ++d) row.emplace_back(3 * free_nodes_.number(other) + d, sums[near.number(other)][d]);
    });
  }

 private:
  template <class Visit>
  void for_each_neighbour(GridPoint node, Visit visit) const {
    const Box near = neighbourhood(node);
    for (int slot = 0; slot < 27; ++slot)
      if (const GridPoint other = near.point(slot); free_nodes_.contains(other)) visit(other);
  }

  Box cells_;
  Box free_nodes_;
  ElementMatrix stiffness_;
};

Problem clamped(const Solid& solid, Part part) {
  const double side = solid.n;
  const double layers = solid.layers;
  const double node_pairs = (3 * side - 2) * (3 * side + 1) * (3 * layers + 1);
  Problem problem = share_rows({side * (side + 1) * (layers + 1), 9 * node_pairs, 3}, part);

  const Block block(solid);
  fill_rows(
      problem, [&](Index i) { return block.row_length(i); }, [&](Index i, Row& row) { block.append_row(i, row); });

  problem.coordinates.resize(problem.rhs.size());
  for (std::size_t i = 0; i < problem.rhs.size(); ++i) {
    const std::size_t direction = i % 3;
    const double spacing = direction == 2 ? solid.thickness : 1;
    problem.coordinates[i] = spacing * block.node_of(static_cast<Index>(problem.first_row + i))[direction];
    problem.rhs[i] = direction == 2 ? -1 : 0;
  }
  return problem;
}

}  // namespace

Problem elasticity(int n, Part part) { return clamped({n}, part); }

Problem plate(int n, Part part) { return clamped({n, /*layers=*/2, /*thickness=*/0.25}, part); }

Problem rubber(int n, Part part) { return clamped({n, /*layers=*/n, /*thickness=*/1, /*poisson_ratio=*/0.49}, part); }

}  // namespace kola::gallery
