// Edge and face unknowns on a grid of unit cubes, as in Yee's scheme, with natural boundary conditions.
#pragma once

#include <array>

#include "support/oracles.hpp"

namespace kola::test {

class StaggeredGrid {
 public:
  explicit StaggeredGrid(int side) : side_(side) {
    const int vertices = side * side * side;
    gradient = {0, vertices, {}};
    std::vector<int> edge_at(3 * vertices);
    for (int v = 0; v < vertices; ++v)
      for (int a = 0; a < 3; ++a) {
        points.push_back(coordinate(v, a));
        if (!has_next(v, a)) continue;
        gradient.entries.insert(gradient.entries.end(), {{gradient.m, v, -1}, {gradient.m, next(v, a), 1}});
        edge_at[3 * v + a] = gradient.m++;
        edge_starts_.push_back(v);
      }
    curl = {0, gradient.m, {}};
    divergence = {vertices, 0, {}};
    for (int v = 0; v < vertices; ++v)
      for (int a = 0, b = 1, c = 2; a < 3; b = c, c = a++) {
        if (!has_next(v, b) || !has_next(v, c)) continue;
        const int face = curl.m++;
        curl.entries.insert(curl.entries.end(), {{face, edge_at[3 * v + b], 1},
                                                 {face, edge_at[3 * next(v, b) + c], 1},
                                                 {face, edge_at[3 * next(v, c) + b], -1},
                                                 {face, edge_at[3 * v + c], -1}});
        face_starts_.push_back(v);
        if (has_next(v, a)) divergence.entries.push_back({v, face, -1});
        if (coordinate(v, a) > 0) divergence.entries.push_back({2 * v - next(v, a), face, 1});
      }
    divergence.n = curl.m;
  }

  /// curl ν curl + β. A cube in the middle has a thousandth of the ν, and the β `inside`.
  HostMatrix curl_curl(Number inside, Number outside) const {
    HostMatrix weighted = curl;
    for (Entry& entry : weighted.entries) entry.value *= is_inside(face_starts_[entry.row]) ? 1e-3 : 1;
    HostMatrix A = multiply(transposed(curl), weighted);
    for (int edge = 0; edge < A.m; ++edge)
      A.entries.push_back({edge, edge, is_inside(edge_starts_[edge]) ? inside : outside});
    return A;
  }

  /// −grad div + β
  HostMatrix grad_div(double mass) const {
    HostMatrix A = multiply(transposed(divergence), divergence);
    for (int face = 0; face < A.m; ++face) A.entries.push_back({face, face, mass});
    return A;
  }

  /// Whether both ends of the edge lie in the plane x = 0.
  bool is_on_wall(int edge) const { return coordinate(gradient.entries[2 * edge + 1].column, 0) == 0; }

  HostMatrix gradient, curl, divergence;
  std::vector<double> points;

 private:
  int stride(int axis) const { return std::array{1, side_, side_ * side_}[axis]; }
  int coordinate(int vertex, int axis) const { return vertex / stride(axis) % side_; }
  bool has_next(int vertex, int axis) const { return coordinate(vertex, axis) + 1 < side_; }
  int next(int vertex, int axis) const { return vertex + stride(axis); }

  bool is_inside(int vertex) const {
    const auto is_central = [&](int axis) { return 3 * coordinate(vertex, axis) / side_ == 1; };
    return is_central(0) && is_central(1) && is_central(2);
  }

  int side_;
  std::vector<int> edge_starts_, face_starts_;
};

}  // namespace kola::test
