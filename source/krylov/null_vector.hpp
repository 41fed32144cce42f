#pragma once

#include "operator/approximate_inverse.hpp"

namespace kola::detail {

/// How far a vector v is from one that A annihilates to working precision. Each ratio is at most 1 for such a vector.
///
/// The test is that the energy vᴴAv is below the rounding of A's entries, which suffices for a semidefinite matrix.
/// The energy of any other can vanish by chance, so A v must vanish too: to √ε, which is what a vanishing energy
/// implies.
struct NullDistance {
  double image = HUGE_VAL;   ///< ‖A v‖ / (√ε ‖v‖), with the rows scaled to size 1.
  double energy = HUGE_VAL;  ///< |vᴴA v| / (ε |v|ᵀ|A| |v|), roughly.
  double floor = 0;          ///< The norm below which A v is mere rounding.

  bool is_null() const { return image <= 1 && energy <= 1; }
};

/// Scales `v` to entries near 1, and sets `image` to −A v. `floors` is scratch memory for a number a row. Collective.
template <class Scalar>
NullDistance null_distance(System<Scalar>& matrix, Vector<Scalar>& v, Vector<Scalar>& image, double* floors);

/// How much of vᴴr may be error, for a null vector from null_distance() and a residual with these floors. Collective.
template <class Scalar>
double inner_product_error_bound(const Vector<Scalar>& v, const Vector<Scalar>& r, const double* floors);

}  // namespace kola::detail
