// Finite differences for −∇·K∇u + w·∇u = b on n³ points, with a diagonal K.
#include <algorithm>
#include <cmath>

#include "gallery/families.hpp"
#include "gallery/grid.hpp"
#include "gallery/rows.hpp"

namespace kola::gallery {
namespace {

enum class Walls { dirichlet, neumann };

struct Medium {
  std::array<double, 3> conductivity = {1, 1, 1};
  double peclet = 0;
  Walls walls = Walls::dirichlet;
};

/// A vortex about the z axis with a drift along it, as cell Péclet numbers of at most `peclet`.
std::array<double, 3> wind(GridPoint node, int n, double peclet) {
  const double x = 2.0 * node[0] / (n + 1) - 1;
  const double y = 2.0 * node[1] / (n + 1) - 1;
  return {peclet * y * (1 - x * x), -peclet * x * (1 - y * y), 0.1 * peclet};
}

/// Odd and even terms that each sum to zero over the grid. They are whole numbers, so no rounding spoils that.
double balanced_source(GridPoint node, int n) {
  const auto centred = [&](int d) { return 2.0 * node[d] - (n + 1); };
  const double x = centred(0);
  return 3 * x * x - (n * n - 1) + (n + x + centred(2)) * centred(1);
}

Problem seven_point(int n, const Medium& medium, Part part) {
  const double side = n;
  Problem problem = share_rows({side * side * side, side * side * (7 * side - 6)}, part);
  problem.symmetric = medium.peclet == 0;

  const Box interior({1, 1, 1}, {n, n, n});
  const auto length = [&](Index i) {
    int entries = 1;
    for (const int place : interior.point(i)) entries += (place > 1 ? 1 : 0) + (place < n ? 1 : 0);
    return entries;
  };
  fill_rows(problem, length, [&](Index i, Row& row) {
    const GridPoint node = interior.point(i);
    const std::array<Index, 3> stride = {1, n, n * n};
    const std::array<double, 3> w = wind(node, n, medium.peclet);
    double diagonal = 0;
    for (int d = 0; d < 3; ++d) {
      const double k = medium.conductivity[d];
      const int closed_sides = medium.walls == Walls::neumann ? (node[d] == 1 ? 1 : 0) + (node[d] == n ? 1 : 0) : 0;
      diagonal += (2 - closed_sides) * k + std::abs(w[d]);
      if (node[d] > 1) row.emplace_back(i - stride[d], -k - std::max(w[d], 0.0));
      if (node[d] < n) row.emplace_back(i + stride[d], -k + std::min(w[d], 0.0));
    }
    row.emplace_back(i, diagonal);
  });
  if (medium.walls == Walls::neumann) fill_rhs(problem, [&](Index i) { return balanced_source(interior.point(i), n); });
  return problem;
}

}  // namespace

Problem poisson(int n, Part part) { return seven_point(n, {}, part); }

Problem convection(int n, Part part) { return seven_point(n, {{1, 1, 1}, 2}, part); }

Problem anisotropy(int n, Part part) { return seven_point(n, {{1, 1000, 1}}, part); }

Problem neumann(int n, Part part) { return seven_point(n, {{1, 1, 1}, 0, Walls::neumann}, part); }

}  // namespace kola::gallery
