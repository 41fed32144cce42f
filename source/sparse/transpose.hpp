#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

enum class Transposition { conjugate, plain };

/// Makes `result` Aᴴ or Aᵀ. Collective.
template <class Value>
void transpose(BlockMatrix<Value>& result, const BlockMatrix<Value>& matrix,
               Transposition kind = Transposition::conjugate);

}  // namespace kola::detail
