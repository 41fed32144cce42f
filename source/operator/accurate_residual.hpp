#pragma once

#include "operator/system.hpp"

namespace kola::detail {

/// r = b − A x, and for each row its rounding floor ε (|A| |x| + |b|): a bound on what rounding x and b to the scalar
/// does to r. A null `b` is zero. Collective, after the operator's prepare().
///
/// With entries at hand, each rᵢ is right to three digits however much cancels. A matrix-free operator gives its plain
/// product, and its floor is estimated by a second one.
template <class Scalar>
void accurate_residual(System<Scalar>& matrix, Vector<Scalar>& r, double* floor, const Vector<Scalar>* b,
                       const Vector<Scalar>& x);

}  // namespace kola::detail
