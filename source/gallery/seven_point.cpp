// Seven-point finite differences for −∇·K∇u + w·∇u = b on n³ points, with a diagonal K and first-order upwinding.
#include <algorithm>
#include <cmath>

#include "gallery/families.hpp"
#include "gallery/grid.hpp"
#include "gallery/rows.hpp"

namespace kola::gallery {
namespace {

struct Coefficients {
  std::array<double, 3> conductivity = {1, 1, 1};
  double peclet = 0;
  bool is_neumann = false;  ///< Otherwise u = 0 on the boundary.
};

/// A vortex about the z axis with a drift along it, as cell Péclet numbers of at most `peclet`.
std::array<double, 3> wind(GridPoint node, int n, double peclet) {
  const double x = 2.0 * node[0] / (n + 1) - 1;
  const double y = 2.0 * node[1] / (n + 1) - 1;
  return {peclet * y * (1 - x * x), -peclet * x * (1 - y * y), 0.1 * peclet};
}

/// A polynomial whose sum over the grid is zero, as the Neumann problem needs. Its values are integers, so exactly.
double zero_mean_source(GridPoint node, int n) {
  const auto centred = [&](int d) { return 2.0 * node[d] - (n + 1); };
  const double x = centred(0);
  return 3 * x * x - (n * n - 1) + (n + x + centred(2)) * centred(1);
}

Problem seven_point(int n, const Coefficients& coefficients, Part part) {
  const double side = n;
  Problem problem = share_rows({side * side * side, side * side * (7 * side - 6)}, part);
  problem.symmetric = coefficients.peclet == 0;

  const Box interior({1, 1, 1}, {n, n, n});
  const auto length = [&](Index i) {
    int entries = 1;
    for (const int index : interior.point(i)) entries += (index > 1 ? 1 : 0) + (index < n ? 1 : 0);
    return entries;
  };
  fill_rows(problem, length, [&](Index i, Row& row) {
    const GridPoint node = interior.point(i);
    const std::array<Index, 3> stride = {1, n, n * n};
    const std::array<double, 3> w = wind(node, n, coefficients.peclet);
    double diagonal = 0;
    for (int d = 0; d < 3; ++d) {
      const double k = coefficients.conductivity[d];
      const int neumann_sides = coefficients.is_neumann ? (node[d] == 1 ? 1 : 0) + (node[d] == n ? 1 : 0) : 0;
      diagonal += (2 - neumann_sides) * k + std::abs(w[d]);
      if (node[d] > 1) row.emplace_back(i - stride[d], -k - std::max(w[d], 0.0));
      if (node[d] < n) row.emplace_back(i + stride[d], -k + std::min(w[d], 0.0));
    }
    row.emplace_back(i, diagonal);
  });
  if (coefficients.is_neumann) fill_rhs(problem, [&](Index i) { return zero_mean_source(interior.point(i), n); });
  return problem;
}

}  // namespace

Problem poisson(int n, Part part) { return seven_point(n, {}, part); }

Problem convection(int n, Part part) { return seven_point(n, {/*conductivity=*/{1, 1, 1}, /*peclet=*/2}, part); }

Problem anisotropy(int n, Part part) { return seven_point(n, {/*conductivity=*/{1, 1000, 1}}, part); }

Problem neumann(int n, Part part) {
  Coefficients coefficients;
  coefficients.is_neumann = true;
  return seven_point(n, coefficients, part);
}

}  // namespace kola::gallery
