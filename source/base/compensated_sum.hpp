#pragma once

#include "base/scalar_math.hpp"

namespace kola::detail {

/// A sum of products, as accurate as if it ran in twice the precision (Ogita, Rump and Oishi, SISC 26, 2005).
template <class Number>
struct CompensatedSum {
  double sum = 0;
  double error = 0;

  KOKKOS_INLINE_FUNCTION void add(double a, double b) {
    const double product = std::fma(a, b, 0.0);  // a plain product could be fused into the sum below
    join({product, std::fma(a, b, -product)});
  }

  /// Knuth's two-sum, whose error term is exact and so the same in either order.
  KOKKOS_INLINE_FUNCTION void join(const CompensatedSum& other) {
    const double next = sum + other.sum;
    const double taken = next - sum;
    error = (error + other.error) + ((sum - (next - taken)) + (other.sum - taken));
    sum = next;
  }

  KOKKOS_INLINE_FUNCTION double value() const { return sum + error; }
};

template <>
struct CompensatedSum<Complex> {
  CompensatedSum<double> real, imaginary;

  KOKKOS_INLINE_FUNCTION void add(const Complex& a, const Complex& b) {
    real.add(a.real(), b.real());
    real.add(-a.imag(), b.imag());
    imaginary.add(a.real(), b.imag());
    imaginary.add(a.imag(), b.real());
  }

  KOKKOS_INLINE_FUNCTION void join(const CompensatedSum& other) {
    real.join(other.real);
    imaginary.join(other.imaginary);
  }

  KOKKOS_INLINE_FUNCTION Complex value() const { return {real.value(), imaginary.value()}; }
};

}  // namespace kola::detail
