// Evenly spaced nodes in a box, for the host and for kernels.
#pragma once

#include "point.hpp"

namespace example {

/// A count or a place along each axis.
using Triple = Kokkos::Array<int, 3>;

/// The first node lies at the origin, and x runs fastest.
struct Grid {
  Triple counts;
  Point spacing;

  KOKKOS_FUNCTION int size() const { return counts[0] * counts[1] * counts[2]; }

  KOKKOS_FUNCTION int index(const Triple& at) const { return at[0] + counts[0] * (at[1] + counts[1] * at[2]); }

  KOKKOS_FUNCTION Triple place(int node) const {
    return {{node % counts[0], node / counts[0] % counts[1], node / counts[0] / counts[1]}};
  }

  KOKKOS_FUNCTION Point position(int node) const {
    const Triple at = place(node);
    return {{at[0] * spacing[0], at[1] * spacing[1], at[2] * spacing[2]}};
  }

  KOKKOS_FUNCTION bool on_boundary(int node) const {
    const Triple at = place(node);
    for (int d = 0; d < 3; ++d)
      if (at[d] == 0 || at[d] == counts[d] - 1) return true;
    return false;
  }

  /// The node one step of ±1 along an axis, if the box is periodic.
  KOKKOS_FUNCTION int neighbour(int node, int axis, int step) const {
    Triple at = place(node);
    at[axis] = (at[axis] + step + counts[axis]) % counts[axis];
    return index(at);
  }
};

}  // namespace example
