// What reductions compute. A result starts as its identity and merges another with join().
#pragma once

#include <cstdint>

#include "base/scalar_math.hpp"

namespace kola::detail {

template <class T, int count = 1>
struct Sums {
  T value[count] = {};

  KOKKOS_INLINE_FUNCTION T& operator[](int i) { return value[i]; }
  KOKKOS_INLINE_FUNCTION const T& operator[](int i) const { return value[i]; }
  KOKKOS_INLINE_FUNCTION void join(const Sums& other) {
    for (int i = 0; i < count; ++i) value[i] += other.value[i];
  }
};

/// The largest of some magnitudes, or NaN if one of them is.
struct Largest {
  double value = 0;

  KOKKOS_INLINE_FUNCTION void add(double size) {
    if (size > value || std::isnan(size)) value = size;
  }
  KOKKOS_INLINE_FUNCTION void join(const Largest& other) { add(other.value); }
};

/// The smallest and largest of some magnitudes.
struct Extremes {
  double least = DBL_MAX;
  double most = 0;

  KOKKOS_INLINE_FUNCTION void add(double size) { join({size, size}); }
  KOKKOS_INLINE_FUNCTION void join(const Extremes& other) {
    least = smaller(least, other.least);
    most = larger(most, other.most);
  }
};

/// The first place where something was found.
struct First {
  std::int64_t index = INT64_MAX;

  KOKKOS_INLINE_FUNCTION bool found() const { return index != INT64_MAX; }
  KOKKOS_INLINE_FUNCTION void add(std::int64_t place) { index = smaller(index, place); }
  KOKKOS_INLINE_FUNCTION void join(const First& other) { add(other.index); }
};

/// The union of some sets of bits.
struct Flags {
  unsigned bits = 0;

  KOKKOS_INLINE_FUNCTION void join(const Flags& other) { bits |= other.bits; }
};

/// A Euclidean norm that neither overflows nor underflows: tiny and huge terms are summed apart, scaled
/// (Blue, ACM TOMS 4, 1978).
struct Norm {
  Sums<double, 3> squares;

  KOKKOS_INLINE_FUNCTION void add(double term) {
    if (std::fabs(term) < 0x1p-480) {
      squares[0] += squared_magnitude(term * 0x1p600);
    } else if (std::fabs(term) > 0x1p480) {
      squares[2] += squared_magnitude(term * 0x1p-600);
    } else {
      squares[1] += term * term;
    }
  }
  KOKKOS_INLINE_FUNCTION void add(const Complex& term) {
    add(term.real());
    add(term.imag());
  }
  KOKKOS_INLINE_FUNCTION void join(const Norm& other) { squares.join(other.squares); }

  KOKKOS_INLINE_FUNCTION double value() const {
    if (std::isnan(squares[1])) return squares[1];
    return std::hypot(std::hypot(std::sqrt(squares[0]) * 0x1p-600, std::sqrt(squares[1])),
                      std::sqrt(squares[2]) * 0x1p600);
  }
};

}  // namespace kola::detail
