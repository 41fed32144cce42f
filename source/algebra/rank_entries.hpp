#pragma once

#include "algebra/fused_dots.hpp"
#include "algebra/matrix.hpp"
#include "parallel/ghosts.hpp"

namespace kola::detail {

/// The local block's entries, followed by the coupling block's, as kernels see them. Ghost columns follow the owned.
template <class Scalar>
struct RankEntries {
  explicit RankEntries(const RankMatrix<Scalar>& matrix)
      : local(matrix.local.graph()), local_values(matrix.local.values().data()) {
    if (!matrix.coupling) return;
    coupling = matrix.coupling->graph();
    coupling_values = matrix.coupling->values().data();
    coupled_rows = matrix.pattern.coupling->device_rows.data();
  }

  Offset size() const { return local.entries + coupling.entries; }

  KOKKOS_INLINE_FUNCTION Index row(Offset k) const {
    return k < local.entries ? local.row_of(k) : coupled_rows[coupling.row_of(k - local.entries)];
  }
  KOKKOS_INLINE_FUNCTION Index column(Offset k) const {
    return k < local.entries ? local.columns[k] : local.rows + coupling.columns[k - local.entries];
  }
  KOKKOS_INLINE_FUNCTION Scalar& value(Offset k) const {
    return k < local.entries ? local_values[k] : coupling_values[k - local.entries];
  }

  Graph local, coupling;
  Scalar* local_values;
  Scalar* coupling_values = nullptr;
  const Index* coupled_rows = nullptr;
};

/// The columns of a matrix, with those that its coupling block reaches as the ghosts.
template <class Scalar>
const Partition& ghosted_columns(const RankMatrix<Scalar>& matrix) {
  return matrix.coupling ? matrix.pattern.coupling->domain : matrix.domain;
}

/// value(column) for the columns that this rank owns, followed by the owners' values for its ghosts. Collective.
template <class Scalar, class Value>
Array<double> on_all_columns(const RankMatrix<Scalar>& matrix, const Value& value) {
  const Partition& columns = ghosted_columns(matrix);
  const Index owned = columns.locally_owned_size();
  Array<double> result = made_collectively(columns.communicator(), [&] {
    return Array<double>(matrix.context(), owned + (matrix.coupling ? columns.n_ghosts() : 0));
  });
  double* values = result.data();
  for_each(matrix.context(), "kola::SparseMatrix::on_all_columns", owned,
           store_rows(each_row(value), Overwrite<double>{values}));
  if (!matrix.coupling) return result;
  Exchange<double> halo(columns.ghosts()->route);
  halo.forward(values, values + owned);
  matrix.context().fence();  // before the message buffers go
  return result;
}

template <class Scalar>
Array<double> copy_to_all_columns(const RankMatrix<Scalar>& matrix, const double* owned) {
  return on_all_columns(
      matrix, KOLA_LAMBDA(Index column) { return owned[column]; });
}

/// @throws UsageError unless the matrix is on the unknowns that the `rules` are for.
template <class Scalar>
void require_alike(const Matrix<Scalar>& matrix, const Partition& unknowns, const char* rules) {
  if (matrix.range() != unknowns || matrix.domain() != unknowns || matrix.context() != unknowns.context())
    throw UsageError("the ", rules, " are for ", unknowns.size(), " unknowns, and the matrix is ",
                     matrix.range().size(), " by ", matrix.domain().size(),
                     ". Both need the same partition and context.");
}

}  // namespace kola::detail
