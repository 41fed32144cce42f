#pragma once

#include "sparse/graph.hpp"

namespace kola::detail {

/// In which order a product may take the nodes. Leaving their own scatters all that it reads or writes by row, which
/// only a plain product has little enough of.
enum class NodeOrder { near, any };

/// An order that brings a few dozen neighbours together, if consecutive nodes lie far apart in the mesh, as a mesh
/// generator leaves them. Otherwise empty. Waits for the context.
Array<Index> cluster_if_scattered(const Context& context, const Graph& graph);

}  // namespace kola::detail
