#pragma once

#include <Kokkos_Core.hpp>
#include <type_traits>

namespace kola {

/// Kola's scalars are `float`, `double` and this.
using Complex = Kokkos::complex<double>;

namespace detail {

template <class Scalar>
struct RealPart {
  using type = Scalar;
};

template <class Real>
struct RealPart<Kokkos::complex<Real>> {
  using type = Real;
};

}  // namespace detail

/// The type of a scalar's magnitude.
template <class Scalar>
using RealOf = typename detail::RealPart<Scalar>::type;

template <class Scalar>
inline constexpr bool is_complex = !std::is_same_v<Scalar, RealOf<Scalar>>;

}  // namespace kola
