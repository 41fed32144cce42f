// Triquadratic elements for −Δu = 1 on n³ unit cubes, with the boundary's nodes eliminated. The matrix is
// K⊗M⊗M + M⊗K⊗M + M⊗M⊗K, for the stiffness K and mass M of a line.
#include "gallery/quadratic.hpp"

#include <algorithm>
#include <cmath>

#include "gallery/families.hpp"
#include "gallery/rows.hpp"

namespace kola::gallery {
namespace {

/// The assembled one-dimensional matrix: entry (i, j) is at [i mod 2][|i − j|].
using LineMatrix = std::array<std::array<double, 3>, 2>;

constexpr LineMatrix line_stiffness = {{{14.0 / 3, -8.0 / 3, 1.0 / 3}, {16.0 / 3, -8.0 / 3, 0}}};
constexpr LineMatrix line_mass = {{{8.0 / 30, 2.0 / 30, -1.0 / 30}, {16.0 / 30, 2.0 / 30, 0}}};

double along(int d, const LineMatrix& line, GridPoint node, GridPoint other) {
  return line[node[d] % 2][std::abs(other[d] - node[d])];
}

}  // namespace

double quadratic_stiffness(GridPoint node, GridPoint other) {
  double sum = 0;
  for (int d = 0; d < 3; ++d)
    sum += along(d, line_stiffness, node, other) * along((d + 1) % 3, line_mass, node, other) *
           along((d + 2) % 3, line_mass, node, other);
  return sum;
}

double quadratic_mass(GridPoint node, GridPoint other) {
  return along(0, line_mass, node, other) * along(1, line_mass, node, other) * along(2, line_mass, node, other);
}

double quadratic_load(GridPoint node) {
  double product = 1;
  for (const int place : node) product *= place % 2 == 0 ? 1.0 / 3 : 2.0 / 3;
  return product;
}

Box coupled_nodes(GridPoint node, int last_index) {
  GridPoint first;
  GridPoint last;
  for (int d = 0; d < 3; ++d) {
    const int reach = 2 - node[d] % 2;
    first[d] = std::max(node[d] - reach, 1);
    last[d] = std::min(node[d] + reach, last_index);
  }
  return {first, last};
}

Problem quadratic(int n, Part part) {
  const double pairs_on_a_line = std::max(8.0 * n - 9, 1.0);
  Problem problem = share_rows({std::pow(2.0 * n - 1, 3), std::pow(pairs_on_a_line, 3)}, part);

  const int side = 2 * n - 1;
  const Box interior({1, 1, 1}, {side, side, side});
  const auto length = [&](Index i) { return coupled_nodes(interior.point(i), side).size(); };
  fill_rows(problem, length, [&](Index i, Row& row) {
    const GridPoint node = interior.point(i);
    const Box coupled = coupled_nodes(node, side);
    for (int slot = 0; slot < coupled.size(); ++slot) {
      const GridPoint other = coupled.point(slot);
      row.emplace_back(interior.number(other), quadratic_stiffness(node, other));
    }
  });
  fill_rhs(problem, [&](Index i) { return quadratic_load(interior.point(i)); });
  return problem;
}

}  // namespace kola::gallery
