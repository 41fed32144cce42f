// Subspace iteration with (K − σM)⁻¹M (Bathe and Wilson, J. Eng. Mech. Div. 98, 1972), for the modes nearest σ. It is
// written as X −= T (K X − M X Λ), which only scales each column, so that inexact factors T slow it but do not mislead
// it.
#pragma once

#include "eigen/search_space.hpp"

namespace kola::detail {

template <class Scalar>
Panel<Scalar> iterate_subspace(const Pencil<Scalar>& pencil, SearchSpace<Scalar>& space, int wanted, ModeTest& test,
                               const std::function<void(const Panel<Scalar>&, const Panel<Scalar>&)>& invert) {
  using Kernels = PanelKernels<Scalar>;
  const auto vectors =
      static_cast<int>(smaller<GlobalIndex>(panel_width(larger(2 * wanted, wanted + 8)), pencil.rows_with_mass));
  const double least = std::cbrt(epsilon<Scalar>);
  for (Panel<Scalar> x = space.random(vectors);;) {
    Projection<typename Kernels::Number> projection;
    const auto pairs = space.extend(projection, {}, x, {1, 0}, {0, 1}, least);
    x = space.combination({&x}, pairs.vectors, vectors);
    const auto images = space.multiply(x);
    if (!test.goes_on(space.measure(x, images, 0))) return x;
    invert(images.of_mass, images.of_stiffness);
    Kernels::add(x, typename Kernels::Numbers(x.width(), -1), images.of_mass);
  }
}

}  // namespace kola::detail
