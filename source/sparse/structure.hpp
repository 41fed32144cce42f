#pragma once

#include "sparse/input/distribute.hpp"

namespace kola::detail {

/// What a pattern is like over all ranks. Each function is collective.
GlobalIndex count_entries(const Partition& range, const RankPattern& pattern);
int common_block_size(const Partition& range, const RankPattern& pattern);

/// `upper` or `lower` if a square matrix has entries off the diagonal and all lie on that side.
Triangle occupied_triangle(const Partition& range, const RankPattern& pattern);

}  // namespace kola::detail
