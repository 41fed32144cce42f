// σu − Δu + ∇p = f and ∇·u = 0 in a closed box of n³ unit cubes, by Taylor-Hood elements: triquadratic velocities, and
// trilinear pressures at the vertices. Rows go plane by plane, so that a contiguous share holds both fields.
#include <algorithm>
#include <cmath>

#include "gallery/families.hpp"
#include "gallery/quadratic.hpp"
#include "gallery/rows.hpp"

namespace kola::gallery {
namespace {

constexpr int pressure = 3;

struct Unknown {
  GridPoint node;
  int component;
};

/// Each plane has its inner nodes' velocities, and then, if it is even, all its vertices' pressures.
class Numbering {
 public:
  explicit Numbering(int n) : n_(n), side_(2 * n - 1), velocities_(3 * side_ * side_), pressures_((n + 1) * (n + 1)) {}

  Index number(const Unknown& unknown) const {
    const int x = unknown.node[0], y = unknown.node[1], z = unknown.node[2];
    if (unknown.component == pressure) return start(z + 1) - pressures_ + y / 2 * (n_ + 1) + x / 2;
    return start(z) + 3 * ((y - 1) * side_ + x - 1) + unknown.component;
  }

  Unknown unknown(Index row) const {
    int z = 2 * (row / (2 * velocities_ + pressures_));
    while (z < 2 * n_ && start(z + 1) <= row) ++z;
    const Index place = row - (start(z + 1) - pressures_);
    if (z % 2 == 0 && place >= 0) return {{place % (n_ + 1) * 2, place / (n_ + 1) * 2, z}, pressure};
    const Index node = (row - start(z)) / 3;
    return {{node % side_ + 1, node / side_ + 1, z}, (row - start(z)) % 3};
  }

 private:
  Index start(int z) const { return velocities_ * std::clamp(z - 1, 0, side_) + pressures_ * ((z + 1) / 2); }

  int n_, side_;
  Index velocities_, pressures_;
};

/// −∫ q_vertex ∂φ_node/∂x_axis
double divergence(GridPoint vertex, GridPoint node, int axis) {
  // In one dimension, ∫ q φ′ for the nodes up to two steps from the vertex. ∫ q φ is 1/3 up to one step.
  constexpr std::array<double, 5> slopes = {-1.0 / 6, -4.0 / 6, 0, 4.0 / 6, 1.0 / 6};
  double product = -1;
  for (int d = 0; d < 3; ++d) {
    const int step = node[d] - vertex[d];
    product *= d == axis ? slopes[step + 2] : std::abs(step) < 2 ? 1.0 / 3 : 0;
  }
  return product;
}

/// Calls take(other, value) for the entries of a row.
template <class Take>
void visit_row(const Unknown& own, int n, double sigma, const Take& take) {
  const Box coupled = coupled_nodes(own.node, 2 * n - 1);
  const auto take_unless_zero = [&](const Unknown& other, double value) {
    if (value != 0) take(other, value);
  };
  for (int slot = 0; slot < coupled.size(); ++slot) {
    const GridPoint node = coupled.point(slot);
    if (own.component != pressure) {
      take({node, own.component}, quadratic_stiffness(own.node, node) + sigma * quadratic_mass(own.node, node));
      continue;
    }
    for (int axis = 0; axis < 3; ++axis) take_unless_zero({node, axis}, divergence(own.node, node, axis));
  }
  if (own.component == pressure) return;
  const Box near(own.node - GridPoint(2, 2, 2), own.node + GridPoint(2, 2, 2));
  const Box all({0, 0, 0}, {2 * n, 2 * n, 2 * n});
  for (int slot = 0; slot < near.size(); ++slot) {
    const GridPoint vertex = near.point(slot);
    if (all.contains(vertex) && vertex[0] % 2 + vertex[1] % 2 + vertex[2] % 2 == 0)
      take_unless_zero({vertex, pressure}, divergence(vertex, own.node, own.component));
  }
}

Problem taylor_hood(int n, double sigma, Part part) {
  const double vertices = std::pow(n + 1.0, 3);
  Problem problem =
      share_rows({3 * std::pow(2.0 * n - 1, 3) + vertices, 3 * std::pow(8.0 * n, 3) + 216 * vertices}, part);
  const Numbering numbering(n);
  const auto length = [&](Index i) {
    int entries = 0;
    visit_row(numbering.unknown(i), n, sigma, [&](const Unknown&, double) { ++entries; });
    return entries;
  };
  fill_rows(problem, length, [&](Index i, Row& row) {
    visit_row(numbering.unknown(i), n, sigma,
              [&](const Unknown& other, double value) { row.emplace_back(numbering.number(other), value); });
  });
  fill_rhs(problem, [&](Index i) {  // f = (z / n, 0, 0), which is no gradient and so drives a flow
    const Unknown own = numbering.unknown(i);
    return own.component == 0 ? quadratic_load(own.node) * own.node[2] / (2 * n) : 0;
  });
  return problem;
}

}  // namespace

Problem stokes(int n, Part part) { return taylor_hood(n, /*sigma=*/0, part); }

Problem unsteady_stokes(int n, Part part) { return taylor_hood(n, /*sigma=*/1000, part); }

}  // namespace kola::gallery
