// What a pattern of scalar entries is like over all ranks. Each function is collective.
#pragma once

#include <kola/algebra/matrix_options.hpp>

#include "sparse/block_pattern.hpp"

namespace kola::detail {

GlobalIndex count_entries(const BlockPattern& pattern);
int common_block_size(const BlockPattern& pattern);

/// `upper` or `lower` if a square matrix has entries off the diagonal and all lie on that side.
Triangle occupied_triangle(const BlockPattern& pattern);

}  // namespace kola::detail
