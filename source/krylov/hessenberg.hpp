#pragma once

#include "krylov/progress.hpp"

namespace kola::detail {

/// The least-squares problem of GMRES, which Givens rotations keep triangular. One device thread works on it.
template <class Scalar>
struct Hessenberg {
  using Number = Wide<Scalar>;

  int capacity;  ///< The most steps that it has room for.
  Number* memory;

  static std::size_t size(int steps) { return static_cast<std::size_t>(steps + 4) * (steps + 1); }

  KOKKOS_INLINE_FUNCTION Number* column(int j) const { return memory + j * (capacity + 1); }
  KOKKOS_INLINE_FUNCTION Number* cosines() const { return column(capacity); }
  KOKKOS_INLINE_FUNCTION Number* sines() const { return column(capacity + 1); }

  KOKKOS_INLINE_FUNCTION Number* rhs() const { return column(capacity + 2); }

  /// The coefficients of the second Gram-Schmidt pass.
  KOKKOS_INLINE_FUNCTION Number* second_pass() const { return column(capacity + 3); }

  /// The result of solve(), until the next step overwrites it.
  KOKKOS_INLINE_FUNCTION Number* solution() const { return second_pass(); }

  /// The norm of the vector that joins the basis next.
  KOKKOS_INLINE_FUNCTION Number* next_norm() const { return second_pass() + capacity; }

  /// Completes column j, whose vector has this `norm` after both passes, and ends the step.
  KOKKOS_INLINE_FUNCTION void add_column(int j, double norm, Progress& progress) const {
    Number* h = column(j);
    double largest = norm;
    for (int i = 0; i <= j; ++i) {
      h[i] += second_pass()[i];
      largest = larger(largest, magnitude(h[i]));
    }
    *next_norm() = norm;
    for (int i = 0; i < j; ++i) rotate(i, h[i], h[i + 1]);

    const double length = std::hypot(magnitude(h[j]), norm);
    if (!is_finite(length)) return progress.fail(Outcome::not_finite);
    if (length <= epsilon<Scalar> * largest) return progress.fail(Outcome::breakdown);  // the operator is singular
    cosines()[j] = h[j] / length;
    sines()[j] = norm / length;
    h[j] = length;
    rhs()[j + 1] = 0;
    rotate(j, rhs()[j], rhs()[j + 1]);
    progress.complete_step(magnitude(rhs()[j + 1]));
  }

  KOKKOS_INLINE_FUNCTION void solve(int columns) const {
    Number* y = solution();
    for (int j = 0; j < columns; ++j) y[j] = rhs()[j];
    for (int j = columns - 1; j >= 0; --j) {
      y[j] = y[j] / real_part(column(j)[j]);
      for (int i = 0; i < j; ++i) y[i] -= column(j)[i] * y[j];
    }
  }

  KOKKOS_INLINE_FUNCTION void rotate(int i, Number& upper, Number& lower) const {
    const Number rotated = conjugate(cosines()[i]) * upper + sines()[i] * lower;
    lower = cosines()[i] * lower - sines()[i] * upper;
    upper = rotated;
  }
};

}  // namespace kola::detail
