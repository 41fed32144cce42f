// The graph that nested dissection works on: all subgraphs of one level of the tree, side by side.
#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// A part with no more nodes than this is small: one word holds any set of them.
inline constexpr int small_part = 64;

using NodeSet = std::uint64_t;

KOKKOS_INLINE_FUNCTION NodeSet set_of(Index node) { return NodeSet{1} << node; }

/// Of a set that is not empty.
KOKKOS_INLINE_FUNCTION int first_of(NodeSet set) { return count_bits((set - 1) & ~set); }

/// A team that gives each lane a few of a node's edges.
inline int lanes_for_edges(const Graph& graph) { return lanes_for(graph.mean_length() / 4); }

/// An undirected graph as kernels see it. Null weights are all 1.
struct WeightedGraph : Graph {
  const Index* edge_weights = nullptr;
  const Index* weights = nullptr;       ///< How many rows each node stands for.
  const Index* leading_rows = nullptr;  ///< One of those. Null if the nodes are the rows.
  const Index* parts = nullptr;         ///< Of each node.
  const Index* bounds = nullptr;        ///< The first node of each part, and then the number of nodes.

  KOKKOS_INLINE_FUNCTION Index size_of(Index part) const { return bounds[part + 1] - bounds[part]; }
};

/// The nodes of each part are consecutive, and no edge joins two parts, or a node to itself.
struct PartGraph {
  WeightedGraph view() const {
    return {edges.graph, edges.values.data(), weights.data(), leading_rows.data(), parts.data(), bounds.data()};
  }

  const Context& context() const { return edges.context(); }
  Index nodes() const { return edges.graph.rows; }
  Index part_count() const { return static_cast<Index>(bounds.size() - 1); }

  BlockMatrix<Index> edges;
  Array<Index> weights;
  Array<Index> leading_rows;
  Array<Index> parts;
  Array<Index> bounds;
};

/// Disjoint sets of nodes, numbered part by part.
struct Clusters {
  static constexpr Index none = -1;

  Array<Index> of_nodes;  ///< `none` for a node that is left out.
  Array<Index> leaders;   ///< The first node of each cluster.
  Array<Index> next;      ///< The node after each in its cluster, or `none`. Empty if all clusters are single nodes.
  Array<Index> bounds;    ///< As in WeightedGraph.
};

/// The graph whose nodes are the clusters. Weights add up. Waits for the context, as do the next two.
PartGraph contract(const Context& context, const WeightedGraph& graph, const Clusters& clusters);

/// Rows that are coupled to each other and to the same other rows, as the unknowns of a mesh's node are (Ashcraft,
/// SISC 16, 1995). They form one part.
Clusters find_indistinguishable(const Context& context, const Graph& rows);

/// Pairs of nodes along heavy edges. Every part shrinks by a fifth or more, unless it is small.
Clusters match_heavy_edges(const PartGraph& graph);

}  // namespace kola::detail
