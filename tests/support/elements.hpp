// Meshes with arbitrary element arrays, and their sums by plain loops.
#pragma once

#include "support/models.hpp"

namespace kola::test {

struct ElementMesh {
  int nodes = 0;
  int block_size = 1;
  std::vector<int> offsets = {0};
  std::vector<int> listed;
  Numbers matrices;
  Numbers vectors;

  int unknowns() const { return nodes * block_size; }

  /// With integers() for its arrays, so that all sums are exact.
  void add_element(const std::vector<int>& own, Field field = Field::real) {
    const int order = static_cast<int>(own.size()) * block_size;
    const auto seed = static_cast<unsigned>(own.empty() ? 0 : own.front() + 31 * own.back());
    for (const Number& value : integers(order * order, field, seed)) matrices.push_back(value);
    for (const Number& value : integers(order, field, seed + 1)) vectors.push_back(value);
    listed.insert(listed.end(), own.begin(), own.end());
    offsets.push_back(static_cast<int>(listed.size()));
  }

  /// With a stored zero for each pair of a node's own unknowns.
  HostMatrix matrix() const {
    HostMatrix A{unknowns(), unknowns(), {}};
    for (int k = 0; k < unknowns() * block_size; ++k)
      A.entries.push_back({k / block_size, k / block_size / block_size * block_size + k % block_size, 0});
    auto value = matrices.begin();
    for (std::size_t e = 0; e + 1 < offsets.size(); ++e)
      for (int i = offsets[e] * block_size; i < offsets[e + 1] * block_size; ++i)
        for (int j = offsets[e] * block_size; j < offsets[e + 1] * block_size; ++j)
          A.entries.push_back({unknown_at(i), unknown_at(j), *value++});
    return A;
  }

  Numbers vector() const {
    Numbers b(unknowns());
    for (std::size_t i = 0; i < vectors.size(); ++i) b[unknown_at(static_cast<int>(i))] += vectors[i];
    return b;
  }

  int unknown_at(int place) const { return listed[place / block_size] * block_size + place % block_size; }
};

/// The corners of the squares between side × side nodes.
inline std::vector<std::vector<int>> squares(int side) {
  std::vector<std::vector<int>> all;
  for (int node = 0; node < side * (side - 1); ++node)
    if (node % side != side - 1) all.push_back({node + side, node, node + 1, node + side + 1});
  return all;
}

inline ElementMesh square_mesh(int side, int block_size, Field field = Field::real) {
  ElementMesh mesh;
  mesh.nodes = side * side;
  mesh.block_size = block_size;
  for (const std::vector<int>& corners : squares(side)) mesh.add_element(corners, field);
  return mesh;
}

}  // namespace kola::test
