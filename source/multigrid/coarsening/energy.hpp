#pragma once

#include "multigrid/coarsening/transfer.hpp"

namespace kola::detail {

/// Whether the nodes of a level are far stiffer in some directions than in others, as in a thin wall or a nearly
/// incompressible solid. One step of Jacobi then leaves much energy in an interpolation. Collective, as is the next.
template <class Value>
bool has_uneven_nodes(const BlockMatrix<Value>& matrix, const Spectrum<Value>& spectrum);

/// Lowers the energy of P, and keeps its pattern and its product with the coarse modes. The blocks must be the nodes.
template <class Value>
void minimize_energy(BlockMatrix<Value>& interpolation, const BlockMatrix<Value>& matrix,
                     const BlockDiagonal<Value>& blocks, const Modes<Wide<Value>>& coarse_modes);

}  // namespace kola::detail
