#pragma once

#include <kola/multigrid/summary.hpp>

#include "operator/operator.hpp"

namespace kola::detail {

/// Null unless the action is a PreconditionAMG's.
template <class Scalar>
const HierarchySummary* summary_of(Action<Scalar>& action);

}  // namespace kola::detail
