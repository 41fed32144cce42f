// Lines of nodes across stretched elements, as in a boundary layer of prisms or hexahedra. Such elements couple their
// weak directions by large entries of both signs, which no point smoother sees through.
#pragma once

#include "multigrid/diagonal.hpp"

namespace kola::detail {

/// Whether a fair share of a sample of the nodes lies in such elements. Collective.
template <class Value>
bool has_stretched_elements(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal);

/// Labels each node with the first of its line, or as `unassigned`. Lines stay on one rank, and those that are too long
/// for a dense block are left to semi-coarsening.
template <class Value>
Array<Index> find_lines(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal);

}  // namespace kola::detail
