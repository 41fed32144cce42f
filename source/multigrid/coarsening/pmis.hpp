#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

inline constexpr Index fine_point = 0;
inline constexpr Index coarse_point = -1;

/// One of the two for each column of `matrix`, such that each fine point that depends on others, and that another
/// depends on, depends on a coarse one. The choice is the same on any number of ranks. Collective.
Array<Index> choose_coarse_points(const BlockPattern& matrix, const Graph& strong);

}  // namespace kola::detail
