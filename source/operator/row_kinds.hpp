// The rows that a finite-element code leaves in its matrix although they are no equations of the problem.
#pragma once

#include "sparse/block_matrix.hpp"

namespace kola::detail {

enum class RowKind : std::uint8_t {
  free,
  penalty,    ///< Its diagonal is 1000 times the rest of the row, or more.
  dirichlet,  ///< Only its diagonal is not zero. Its column may have been cleared or kept.
  empty,      ///< All of it is zero, as for a node that no element uses.
};

/// Whether a row of this kind leaves nothing for a preconditioner to do.
KOKKOS_INLINE_FUNCTION bool is_eliminated(RowKind kind) { return kind >= RowKind::dirichlet; }

/// Over all ranks.
struct RowCensus {
  Sums<GlobalIndex, 4> counts;     ///< By kind.
  Sums<GlobalIndex> unpadded;      ///< Dirichlet rows that store no zeros beside their diagonal.
  Sums<std::uint64_t> eliminated;  ///< A checksum of which rows are.
  Extremes free_diagonal;          ///< |aᵢᵢ| in the free rows, zeros included.
  Largest longest_row;

  KOKKOS_INLINE_FUNCTION void join(const RowCensus& other) {
    counts.join(other.counts);
    unpadded.join(other.unpadded);
    eliminated.join(other.eliminated);
    free_diagonal.join(other.free_diagonal);
    longest_row.join(other.longest_row);
  }
};

struct RowKinds {
  Array<RowKind> kinds;  ///< Empty if all rows are free.
  RowCensus census;

  /// Whether no row would be free. The matrix is then diagonal, or nearly so, and has no penalty or Dirichlet rows.
  bool is_diagonal = false;

  GlobalIndex count(RowKind kind) const { return census.counts[static_cast<int>(kind)]; }

  /// Whether some rows can be solved one by one.
  bool has_fixed_rows() const { return count(RowKind::penalty) + count(RowKind::dirichlet) > 0; }

  /// For kernels.
  struct Lookup {
    const RowKind* kinds = nullptr;
    KOKKOS_INLINE_FUNCTION RowKind operator[](Offset row) const {
      return kinds != nullptr ? kinds[row] : RowKind::free;
    }
  };
  Lookup lookup() const { return {kinds.data()}; }
};

/// Of a square matrix. Collective, and waits for the context.
template <class Scalar>
RowKinds classify_rows(const BlockMatrix<Scalar>& matrix, const Scalar* diagonal);

}  // namespace kola::detail
