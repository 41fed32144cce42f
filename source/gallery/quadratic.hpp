// Triquadratic elements on unit cubes. Along each axis, even indices are the ends of cells, odd ones midpoints.
#pragma once

#include "gallery/grid.hpp"

namespace kola::gallery {

/// ∫ ∇φ_node·∇φ_other
double quadratic_stiffness(GridPoint node, GridPoint other);

/// ∫ φ_node φ_other
double quadratic_mass(GridPoint node, GridPoint other);

/// ∫ φ_node
double quadratic_load(GridPoint node);

/// The nodes with indices from 1 to `last_index` that share a cell with `node`.
Box coupled_nodes(GridPoint node, int last_index);

}  // namespace kola::gallery
