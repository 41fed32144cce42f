#pragma once

#include "base/scalar_math.hpp"

namespace kola::detail {

/// A small dense matrix in registers.
template <class Value, int B>
struct Block {
  Value entries[B * B] = {};

  KOKKOS_INLINE_FUNCTION static Block identity() {
    Block block;
    for (int a = 0; a < B; ++a) block(a, a) = 1;
    return block;
  }

  KOKKOS_INLINE_FUNCTION Value& operator()(int a, int b) { return entries[a * B + b]; }
  KOKKOS_INLINE_FUNCTION const Value& operator()(int a, int b) const { return entries[a * B + b]; }

  KOKKOS_INLINE_FUNCTION Block operator*(const Block& right) const {
    Block product;
    for (int a = 0; a < B; ++a)
      for (int c = 0; c < B; ++c)
        for (int b = 0; b < B; ++b) product(a, b) += (*this)(a, c) * right(c, b);
    return product;
  }

  KOKKOS_INLINE_FUNCTION void operator-=(const Block& other) {
    for (int i = 0; i < B * B; ++i) entries[i] -= other.entries[i];
  }

  KOKKOS_INLINE_FUNCTION Block adjoint() const {
    Block result;
    for (int a = 0; a < B; ++a)
      for (int b = 0; b < B; ++b) result(a, b) = conjugate((*this)(b, a));
    return result;
  }

  KOKKOS_INLINE_FUNCTION bool is_finite() const {
    bool finite = true;
    for (const Value& entry : entries) finite = finite && detail::is_finite(entry);
    return finite;
  }
};

}  // namespace kola::detail
