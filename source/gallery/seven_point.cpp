// Finite differences for −Δu + w·∇u = 1 on n³ interior points. Poisson's problem is the one without wind.
#include <algorithm>
#include <cmath>

#include "gallery/families.hpp"
#include "gallery/grid.hpp"
#include "gallery/rows.hpp"

namespace kola::gallery {
namespace {

/// A vortex about the z axis with a drift along it, as cell Péclet numbers of at most `peclet`.
std::array<double, 3> wind(GridPoint node, int n, double peclet) {
  const double x = 2.0 * node[0] / (n + 1) - 1;
  const double y = 2.0 * node[1] / (n + 1) - 1;
  return {peclet * y * (1 - x * x), -peclet * x * (1 - y * y), 0.1 * peclet};
}

Problem seven_point(int n, double peclet, Part part) {
  const double side = n;
  Problem problem = share_rows({side * side * side, side * side * (7 * side - 6)}, part);
  problem.symmetric = peclet == 0;

  const Box interior({1, 1, 1}, {n, n, n});
  const auto length = [&](Index i) {
    int entries = 1;
    for (const int place : interior.point(i)) entries += (place > 1 ? 1 : 0) + (place < n ? 1 : 0);
    return entries;
  };
  fill_rows(problem, length, [&](Index i, Row& row) {
    const GridPoint node = interior.point(i);
    const std::array<Index, 3> stride = {1, n, n * n};
    const std::array<double, 3> w = wind(node, n, peclet);
    double diagonal = 0;
    for (int d = 0; d < 3; ++d) {
      diagonal += 2 + std::abs(w[d]);
      if (node[d] > 1) row.emplace_back(i - stride[d], -1 - std::max(w[d], 0.0));
      if (node[d] < n) row.emplace_back(i + stride[d], -1 + std::min(w[d], 0.0));
    }
    row.emplace_back(i, diagonal);
  });
  return problem;
}

}  // namespace

Problem poisson(int n, Part part) { return seven_point(n, 0, part); }

Problem convection(int n, Part part) { return seven_point(n, 2, part); }

}  // namespace kola::gallery
