// Triquadratic elements on unit cubes. Along each axis, even places are the ends of cells and odd places their middles.
#pragma once

#include "gallery/grid.hpp"

namespace kola::gallery {

/// ∫ ∇φ_node·∇φ_other
double quadratic_coupling(GridPoint node, GridPoint other);

/// ∫ φ_node φ_other
double quadratic_mass(GridPoint node, GridPoint other);

/// ∫ φ_node
double quadratic_load(GridPoint node);

/// The nodes with places from 1 to `last_place` that share a cell with `node`.
Box cell_mates(GridPoint node, int last_place);

}  // namespace kola::gallery
