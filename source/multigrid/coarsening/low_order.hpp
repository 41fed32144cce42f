// In a hierarchical basis, the functions of the vertices span the linear elements, and all others are bubbles. Smooth
// errors lie in the former, so the first coarse level is simply their rows.
#pragma once

#include "multigrid/coarsening/transfer.hpp"

namespace kola::detail {

/// The injection of the low-order nodes, or null if the basis shows none. Collective.
template <class Value>
OwnedTransfer<Value> find_low_order_space(const BlockMatrix<Value>& matrix, const Modes<Wide<Value>>& modes);

}  // namespace kola::detail
