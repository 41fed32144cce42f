// Gathers rows into nodes, whatever their order, and however many each node has. All is collective.
#pragma once

#include "graph/point.hpp"
#include "multigrid/coarsening/aggregates.hpp"
#include "sparse/conversion.hpp"

namespace kola::detail {

/// The rows of each place of the mesh, as aggregates: by equal points, by equal patterns, or by their rank within each
/// of so many blocks.
Aggregates rows_by_point(const BlockPattern& matrix, const Point* points);
Aggregates rows_by_pattern(const BlockPattern& matrix);
Aggregates rows_by_block(const BlockPattern& matrix, int blocks);

/// The number of rows at a place that most rows share, up to `largest_block`.
int usual_size(const BlockPattern& matrix, const Aggregates& places);

/// The component of each row, if the rows of each place come in the order of their components.
template <class Scalar>
Array<Index> infer_components(const BlockMatrix<Scalar>& matrix, const Aggregates& places, int size);

/// How the matrix bears out such components, by the shares of a sample of rows.
struct ComponentEvidence {
  bool annihilates_constants;
  bool couples_like_with_like;  ///< More than with other components, as a solid does in any basis.
};

template <class Scalar>
ComponentEvidence weigh_components(const BlockMatrix<Scalar>& matrix, const Index* components, int size);

/// One more than the largest of some numbers, one for each row.
int count_components(const BlockPattern& matrix, const Index* components);

/// Nodes have all `count` components, or only the `usual` number where that would take too much padding. A place with
/// more, or with a component twice, then gets several nodes.
NodeLayout lay_out_nodes(const BlockPattern& matrix, const Aggregates& places, const Index* components, int count,
                         int usual);

}  // namespace kola::detail
