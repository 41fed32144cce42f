#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// Makes `sum` αA + βB, for two matrices with the same partitions and blocks. Collective; waits for the context.
template <class Value>
void add(BlockMatrix<Value>& sum, double alpha, const BlockMatrix<Value>& a, double beta, const BlockMatrix<Value>& b);

}  // namespace kola::detail
