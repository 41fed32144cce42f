// A mesh of tetrahedra on the host, its boundary, and one rank's share of it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

namespace example {

struct Mesh {
  std::vector<double> coordinates;  ///< Three for each node.
  std::vector<int> corners;         ///< Four nodes for each cell.

  int nodes() const { return static_cast<int>(coordinates.size() / 3); }
  int cells() const { return static_cast<int>(corners.size() / 4); }
};

/// For each node, whether it lies on a face that only one cell has.
inline std::vector<bool> find_boundary(const Mesh& mesh) {
  std::vector<std::array<int, 3>> faces;
  for (auto first = mesh.corners.begin(); first != mesh.corners.end(); first += 4) {
    std::array<int, 4> sorted{};
    std::partial_sort_copy(first, first + 4, sorted.begin(), sorted.end());
    const auto [a, b, c, d] = sorted;
    faces.insert(faces.end(), {{a, b, c}, {a, b, d}, {a, c, d}, {b, c, d}});
  }
  std::sort(faces.begin(), faces.end());
  std::vector<bool> on_boundary(mesh.nodes());
  for (std::size_t i = 0; i < faces.size(); ++i)
    if ((i == 0 || faces[i - 1] != faces[i]) && (i + 1 == faces.size() || faces[i + 1] != faces[i]))
      for (const int node : faces[i]) on_boundary[node] = true;
  return on_boundary;
}

/// One rank's cells, in its own numbering: the nodes that it owns, then its ghosts.
struct Share : Mesh {
  int owned_nodes = 0;
  std::vector<int> labels;    ///< Each node's number in the whole mesh.
  std::vector<int> boundary;  ///< The nodes on the whole mesh's boundary.
};

/// Cuts the mesh across x into slabs of equally many cells. A node belongs to the first slab that has it.
inline Share share_of(const Mesh& whole, int rank, int ranks) {
  std::vector<int> cells(whole.cells());
  std::iota(cells.begin(), cells.end(), 0);
  const auto x_of = [&whole](int cell) { return whole.coordinates[3 * whole.corners[4 * cell]]; };
  std::stable_sort(cells.begin(), cells.end(), [&](int a, int b) { return x_of(a) < x_of(b); });

  Share share;
  std::vector<int> last_slab(whole.nodes(), -1), ghosts;
  for (std::int64_t k = 0; k < whole.cells(); ++k) {
    const auto slab = static_cast<int>(k * ranks / whole.cells());
    for (int i = 0; i < 4; ++i) {
      const int node = whole.corners[4 * cells[k] + i];
      if (slab == rank) share.corners.push_back(node);
      if (slab == rank && last_slab[node] != rank) (last_slab[node] < 0 ? share.labels : ghosts).push_back(node);
      last_slab[node] = slab;
    }
  }
  share.owned_nodes = static_cast<int>(share.labels.size());
  share.labels.insert(share.labels.end(), ghosts.begin(), ghosts.end());

  const std::vector<bool> on_boundary = find_boundary(whole);
  std::vector<int> local_numbers(whole.nodes());
  for (const int label : share.labels) {
    local_numbers[label] = share.nodes();
    if (on_boundary[label]) share.boundary.push_back(share.nodes());
    for (int d = 0; d < 3; ++d) share.coordinates.push_back(whole.coordinates[3 * label + d]);
  }
  for (int& node : share.corners) node = local_numbers[node];
  return share;
}

}  // namespace example
