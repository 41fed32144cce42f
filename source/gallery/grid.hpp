// Points of a structured grid in three dimensions.
#pragma once

#include <array>
#include <kola/base/index.hpp>

namespace kola::gallery {

/// A node, a cell (named by its lowest node) or a step between nodes.
struct GridPoint : std::array<int, 3> {
  GridPoint(int x = 0, int y = 0, int z = 0) : array{x, y, z} {}

  friend GridPoint operator+(GridPoint a, GridPoint b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
  friend GridPoint operator-(GridPoint a, GridPoint b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
};

/// The points from `first` to `last` in each direction, numbered with x fastest.
class Box {
 public:
  Box(GridPoint first, GridPoint last) : first_(first), extent_(last - first + GridPoint(1, 1, 1)) {}

  int size() const { return extent_[0] * extent_[1] * extent_[2]; }

  bool contains(GridPoint point) const {
    for (int d = 0; d < 3; ++d)
      if (point[d] < first_[d] || point[d] >= first_[d] + extent_[d]) return false;
    return true;
  }

  GlobalIndex number(GridPoint point) const {
    const GridPoint step = point - first_;
    return step[0] + extent_[0] * (step[1] + GlobalIndex{extent_[1]} * step[2]);
  }

  GridPoint point(Index number) const {
    return first_ + GridPoint(number % extent_[0], number / extent_[0] % extent_[1], number / extent_[0] / extent_[1]);
  }

 private:
  GridPoint first_;
  GridPoint extent_;
};

/// The step from a cell to its corner 0 to 7.
inline GridPoint corner(int number) { return {number & 1, number >> 1 & 1, number >> 2}; }

/// The 27 nodes that share a cell with `node`, itself included.
inline Box neighbourhood(GridPoint node) { return {node - GridPoint(1, 1, 1), node + GridPoint(1, 1, 1)}; }

}  // namespace kola::gallery
