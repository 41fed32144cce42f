// Tells the vertices of a hierarchical basis from its bubbles, by the matrix alone. All is collective.
#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// Whether a third of a sample of nodes are bubbles whose rows annihilate the constant on the vertices.
template <class Value>
bool has_hierarchical_basis(const BlockMatrix<Value>& matrix);

/// Marks each vertex with 1, and each bubble with 0.
template <class Value>
void mark_vertices(const BlockMatrix<Value>& matrix, std::uint8_t* marks);

}  // namespace kola::detail
