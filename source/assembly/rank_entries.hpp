#pragma once

#include "sparse/rank_matrix.hpp"

namespace kola::detail {

/// A rank's rows for kernels that take one entry each: the local block's entries, and then the coupling block's.
/// Ghost columns follow the owned. The matrix is square.
template <class Scalar>
struct RankEntries {
  WholeRows<Scalar> blocks;

  Offset size() const { return blocks.local.entries + blocks.coupling.entries; }

  KOKKOS_INLINE_FUNCTION Index row(Offset k) const {
    return is_local(k) ? blocks.local.row_of(k) : blocks.coupled_rows[blocks.coupling.row_of(in_coupling(k))];
  }
  KOKKOS_INLINE_FUNCTION Index column(Offset k) const {
    return is_local(k) ? blocks.local.columns[k] : blocks.local.rows + blocks.coupling.columns[in_coupling(k)];
  }
  KOKKOS_INLINE_FUNCTION const Scalar& value(Offset k) const {
    return is_local(k) ? blocks.local_values[k] : blocks.coupling_values[in_coupling(k)];
  }

 private:
  KOKKOS_INLINE_FUNCTION bool is_local(Offset k) const { return k < blocks.local.entries; }
  KOKKOS_INLINE_FUNCTION Offset in_coupling(Offset k) const { return k - blocks.local.entries; }
};

}  // namespace kola::detail
