// Linear tetrahedra for −∇·k∇u = 1, made to look unstructured: n³ interior nodes, jittered and shuffled.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/scramble.hpp"
#include "gallery/families.hpp"
#include "gallery/grid.hpp"
#include "gallery/rows.hpp"

namespace kola::gallery {
namespace {

using Point = std::array<double, 3>;

Point difference(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

double dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Kuhn's split of a cell, by corner numbers: one tetrahedron for each path along edges from 0 to 7.
constexpr std::array<std::array<int, 4>, 6> tetrahedra = {
    {{0, 1, 3, 7}, {0, 1, 5, 7}, {0, 2, 3, 7}, {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 4, 6, 7}}};

/// ∫ k ∇φ_vertex·∇φ_s over one tetrahedron, for its four vertices s.
std::array<double, 4> stiffness_row(const std::array<Point, 4>& vertices, int vertex, double conductivity) {
  std::array<Point, 4> edge{};
  for (int s = 1; s < 4; ++s) edge[s] = difference(vertices[s], vertices[0]);

  // The gradients, times six times the volume.
  std::array<Point, 4> normal{};
  for (int s = 1; s < 4; ++s) {
    normal[s] = cross(edge[s % 3 + 1], edge[(s + 1) % 3 + 1]);
    normal[0] = difference(normal[0], normal[s]);
  }
  const double weight = conductivity / (6 * std::abs(dot(edge[1], normal[1])));
  std::array<double, 4> row{};
  for (int s = 0; s < 4; ++s) row[s] = weight * dot(normal[vertex], normal[s]);
  return row;
}

/// The permutation between grid numbers and rows, which shuffles within runs of 1024.
class Shuffle {
 public:
  static constexpr Index run = 1024;

  /// Covers the runs that meet `begin` to `end`, out of `size` numbers.
  Shuffle(GlobalIndex begin, GlobalIndex end, GlobalIndex size)
      : first_(static_cast<Index>(std::max<GlobalIndex>(begin, 0) / run * run)),
        node_(std::min(end + run, size) - first_),
        row_(node_.size()) {
    const auto count = static_cast<Index>(node_.size());
    std::iota(node_.begin(), node_.end(), first_);
    for (Index i = 0; i < count; ++i)
      std::swap(node_[i], node_[i / run * run + static_cast<Index>(detail::uniform(first_ + i) * (i % run + 1))]);
    for (Index i = 0; i < count; ++i) row_[node_[i] - first_] = first_ + i;
  }

  Index node(Index row) const { return node_[row - first_]; }
  Index row(GlobalIndex node) const { return row_[node - first_]; }

 private:
  Index first_;
  std::vector<Index> node_;
  std::vector<Index> row_;
};

/// k in one of `cells`³ cells.
using Conductivity = double (*)(GridPoint cell, int cells);

/// In how many directions the cell lies in an odd one of `bands` equal bands.
int odd_bands(GridPoint cell, int cells, int bands) {
  int count = 0;
  for (const int place : cell) count += bands * place / cells % 2;
  return count;
}

/// 4×4×4 blocks.
double checkerboard(GridPoint cell, int cells) { return odd_bands(cell, cells, 4) % 2 == 1 ? 100 : 1; }

/// 2×2×2 cubes. From five cells a side on, they touch neither one another nor the boundary.
double inclusions(GridPoint cell, int cells) { return odd_bands(cell, cells, 5) == 3 ? 1e6 : 1; }

class Mesh {
 public:
  Mesh(int n, Conductivity conductivity)
      : n_(n), conductivity_(conductivity), interior_({1, 1, 1}, {n, n, n}), all_({0, 0, 0}, {n + 1, n + 1, n + 1}) {}

  const Box& interior() const { return interior_; }

  /// Calls `visit` for `node` and each interior node that shares an edge with it.
  template <class Visit>
  void for_each_neighbour(GridPoint node, Visit visit) const {
    visit(node);
    for (int c = 1; c < 8; ++c)
      for (const GridPoint other : {node - corner(c), node + corner(c)})
        if (interior_.contains(other)) visit(other);
  }

  /// The couplings of `node`, by the numbers of its neighbourhood.
  std::array<double, 27> couplings(GridPoint node) const {
    const Box near = neighbourhood(node);
    std::array<Point, 27> positions{};
    for (int slot = 0; slot < 27; ++slot) positions[slot] = position(near.point(slot));

    std::array<double, 27> sums{};
    for (int own_corner = 0; own_corner < 8; ++own_corner) {
      const GridPoint cell = node - corner(own_corner);
      for (const std::array<int, 4>& corners : tetrahedra) {
        const auto vertex = static_cast<int>(std::find(corners.begin(), corners.end(), own_corner) - corners.begin());
        if (vertex == 4) continue;
        const auto slot = [&](int s) { return near.number(cell + corner(corners[s])); };
        const std::array<double, 4> row =
            stiffness_row({positions[slot(0)], positions[slot(1)], positions[slot(2)], positions[slot(3)]}, vertex,
                          conductivity_(cell, n_ + 1));
        for (int s = 0; s < 4; ++s) sums[slot(s)] += row[s];
      }
    }
    return sums;
  }

 private:
  Point position(GridPoint node) const {
    constexpr double jitter = 0.3;  // the width of the random shift, in cells
    Point jittered{};
    for (int d = 0; d < 3; ++d) jittered[d] = node[d] + jitter * (detail::uniform(3 * all_.number(node) + d) - 0.5);
    return jittered;
  }

  int n_;
  Conductivity conductivity_;
  Box interior_;
  Box all_;
};

Problem diffusion_on_tets(int n, Conductivity conductivity, Part part) {
  const double side = n;
  const double edges = std::pow(2 * side - 1, 3) - std::pow(side, 3);
  Problem problem = share_rows({side * side * side, side * side * side + 2 * edges}, part);

  const Mesh mesh(n, conductivity);
  const GlobalIndex reach = n * n + n + 1 + Shuffle::run;
  const auto end_row = problem.first_row + static_cast<GlobalIndex>(problem.rhs.size());
  const Shuffle shuffle(problem.first_row - reach, end_row + reach, problem.rows);

  const auto length = [&](Index i) {
    int entries = 0;
    mesh.for_each_neighbour(mesh.interior().point(shuffle.node(i)), [&](GridPoint) { ++entries; });
    return entries;
  };
  fill_rows(problem, length, [&](Index i, Row& row) {
    const GridPoint node = mesh.interior().point(shuffle.node(i));
    const std::array<double, 27> couplings = mesh.couplings(node);
    mesh.for_each_neighbour(node, [&](GridPoint other) {
      row.emplace_back(shuffle.row(mesh.interior().number(other)), couplings[neighbourhood(node).number(other)]);
    });
  });
  return problem;
}

}  // namespace

Problem tets(int n, Part part) { return diffusion_on_tets(n, checkerboard, part); }

Problem jumps(int n, Part part) { return diffusion_on_tets(n, inclusions, part); }

}  // namespace kola::gallery
