// Trilinear elasticity on n³ unit cubes, clamped at x = 0 and loaded in −z. Clamped nodes are eliminated.
#include <cmath>

#include "gallery/families.hpp"
#include "gallery/grid.hpp"
#include "gallery/rows.hpp"
#include "gallery/uniform.hpp"

namespace kola::gallery {
namespace {

using Gradient = std::array<double, 3>;

/// Rows and columns are 3 × corner + direction.
using ElementMatrix = std::array<std::array<double, 24>, 24>;

/// Of one corner's shape function, at the Gauss point nearest to another corner.
Gradient shape_gradient(GridPoint own, GridPoint gauss) {
  Gradient gradient{};
  for (int d = 0; d < 3; ++d) {
    gradient[d] = own[d] == 1 ? 1 : -1;
    for (int e = 0; e < 3; ++e)
      if (e != d) gradient[d] *= 0.5 + (own[e] == gauss[e] ? 0.5 : -0.5) / std::sqrt(3.0);
  }
  return gradient;
}

/// ∫ λ (∇·u)(∇·v) + 2μ ε(u):ε(v) over a unit cube, for a Young's modulus of 1.
ElementMatrix unit_stiffness() {
  constexpr double poisson_ratio = 0.3;
  constexpr double lambda = poisson_ratio / ((1 + poisson_ratio) * (1 - 2 * poisson_ratio));
  constexpr double mu = 0.5 / (1 + poisson_ratio);

  ElementMatrix stiffness{};
  for (int gauss = 0; gauss < 8; ++gauss)
    for (int r = 0; r < 24; ++r)
      for (int c = 0; c < 24; ++c) {
        const Gradient g = shape_gradient(corner(r / 3), corner(gauss));
        const Gradient h = shape_gradient(corner(c / 3), corner(gauss));
        const int i = r % 3;
        const int j = c % 3;
        const double laplace = i == j ? g[0] * h[0] + g[1] * h[1] + g[2] * h[2] : 0;
        stiffness[r][c] += (lambda * g[i] * h[j] + mu * (g[j] * h[i] + laplace)) / 8;
      }
  return stiffness;
}

class Block {
 public:
  explicit Block(int n) : cells_({0, 0, 0}, {n - 1, n - 1, n - 1}), free_nodes_({1, 0, 0}, {n, n, n}) {}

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
      const double youngs_modulus = 1 + uniform(cells_.number(cell));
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
  ElementMatrix stiffness_ = unit_stiffness();
};

}  // namespace

Problem elasticity(int n, Part part) {
  const double side = n;
  const double node_pairs = (3 * side - 2) * (3 * side + 1) * (3 * side + 1);
  Problem problem = share_rows({side * (side + 1) * (side + 1), 9 * node_pairs, 3}, part);

  const Block block(n);
  fill_rows(
      problem, [&](Index i) { return block.row_length(i); }, [&](Index i, Row& row) { block.append_row(i, row); });

  problem.coordinates.resize(problem.rhs.size());
  for (std::size_t i = 0; i < problem.rhs.size(); ++i) {
    const std::size_t direction = i % 3;
    problem.coordinates[i] = block.node_of(static_cast<Index>(problem.first_row + i))[direction];
    problem.rhs[i] = direction == 2 ? -1 : 0;
  }
  return problem;
}

}  // namespace kola::gallery
