// Points and vectors in space, on the host and the device.
#pragma once

#include <Kokkos_Core.hpp>

namespace example {

inline constexpr double pi = 3.141592653589793;

using Point = Kokkos::Array<double, 3>;

KOKKOS_INLINE_FUNCTION Point from_to(const Point& a, const Point& b) {
  return {{b[0] - a[0], b[1] - a[1], b[2] - a[2]}};
}

KOKKOS_INLINE_FUNCTION double dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

KOKKOS_INLINE_FUNCTION Point cross(const Point& a, const Point& b) {
  return {{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
}

}  // namespace example
