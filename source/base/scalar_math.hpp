// Arithmetic that reads the same for real and complex scalars, on the host and the device.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <kola/base/scalar.hpp>

#include "base/scramble.hpp"

namespace kola::detail {

/// What sums of a scalar are accumulated in.
template <class Scalar>
using Wide = std::conditional_t<is_complex<Scalar>, Complex, double>;

/// What a preconditioner stores a scalar as, to save bytes.
template <class Scalar>
using Narrow = std::conditional_t<is_complex<Scalar>, Kokkos::complex<float>, float>;

template <class Scalar>
inline constexpr double epsilon = std::is_same_v<RealOf<Scalar>, float> ? double{FLT_EPSILON} : DBL_EPSILON;

template <class Scalar>
KOKKOS_INLINE_FUNCTION Wide<Scalar> widen(const Scalar& a) {
  return Wide<Scalar>(a);
}

KOKKOS_INLINE_FUNCTION int conjugate(int a) { return a; }
KOKKOS_INLINE_FUNCTION float conjugate(float a) { return a; }
KOKKOS_INLINE_FUNCTION double conjugate(double a) { return a; }
KOKKOS_INLINE_FUNCTION double real_part(double a) { return a; }
KOKKOS_INLINE_FUNCTION double imaginary_part(double /*a*/) { return 0; }
KOKKOS_INLINE_FUNCTION double magnitude(double a) { return std::fabs(a); }
KOKKOS_INLINE_FUNCTION double squared_magnitude(double a) { return a * a; }
KOKKOS_INLINE_FUNCTION bool is_finite(double a) { return std::fabs(a) <= DBL_MAX; }

template <class Real>
KOKKOS_INLINE_FUNCTION Kokkos::complex<Real> conjugate(const Kokkos::complex<Real>& a) {
  return {a.real(), -a.imag()};
}

template <class Real>
KOKKOS_INLINE_FUNCTION double real_part(const Kokkos::complex<Real>& a) {
  return a.real();
}

template <class Real>
KOKKOS_INLINE_FUNCTION double imaginary_part(const Kokkos::complex<Real>& a) {
  return a.imag();
}

template <class Real>
KOKKOS_INLINE_FUNCTION double magnitude(const Kokkos::complex<Real>& a) {
  return std::hypot(double{a.real()}, double{a.imag()});
}

template <class Real>
KOKKOS_INLINE_FUNCTION double squared_magnitude(const Kokkos::complex<Real>& a) {
  return squared_magnitude(a.real()) + squared_magnitude(a.imag());
}

template <class Real>
KOKKOS_INLINE_FUNCTION bool is_finite(const Kokkos::complex<Real>& a) {
  return is_finite(a.real()) && is_finite(a.imag());
}

/// conj(a) b, a term of an inner product.
template <class Scalar>
KOKKOS_INLINE_FUNCTION Wide<Scalar> inner(const Scalar& a, const Scalar& b) {
  return conjugate(widen(a)) * widen(b);
}

/// a / |a|, or 1 for zero.
template <class Scalar>
KOKKOS_INLINE_FUNCTION Scalar phase(const Scalar& a) {
  return a == Scalar(0) ? Scalar(1) : a / static_cast<RealOf<Scalar>>(magnitude(a));
}

template <class T>
KOKKOS_INLINE_FUNCTION T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
KOKKOS_INLINE_FUNCTION T larger(T a, T b) {
  return a < b ? b : a;
}

/// The first position from `low` up to `high` where the sorted `items` reach `value`, or `high`.
template <class T, class Position>
KOKKOS_INLINE_FUNCTION Position first_at_least(const T* items, Position low, Position high, T value) {
  while (low < high) {
    const Position middle = low + (high - low) / 2;
    if (items[middle] < value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// The population count, by sums of adjacent bit fields (Warren, Hacker's Delight, section 5-1).
template <class Word>
KOKKOS_INLINE_FUNCTION int count_bits(Word bits) {
  constexpr Word ones = ~Word{0};
  bits -= bits >> 1 & ones / 3;
  bits = (bits & ones / 5) + (bits >> 2 & ones / 5);
  return static_cast<int>(((bits + (bits >> 4)) & ones / 17) * (ones / 255) >> (8 * sizeof(Word) - 8));
}

/// The power of two that brings `size` near 1, so that scaling by it rounds nothing.
KOKKOS_INLINE_FUNCTION double normalizer(double size) {
  if (!(size > 0 && is_finite(size))) return 1;
  return std::ldexp(1.0, -larger(-1022, smaller(std::ilogb(size), 1022)));
}

}  // namespace kola::detail
