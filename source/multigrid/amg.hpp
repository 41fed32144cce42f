#pragma once

#include <kola/multigrid/summary.hpp>

#include "operator/approximate_inverse.hpp"

namespace kola::detail {

/// Null unless the preconditioner is multigrid, or has that at its core.
template <class Scalar>
const HierarchySummary* summary_of(ApproximateInverse<Scalar>& preconditioner);

}  // namespace kola::detail
