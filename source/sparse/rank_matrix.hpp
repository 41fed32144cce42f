#pragma once

#include <optional>

#include "parallel/exchange.hpp"
#include "sparse/input/distribute.hpp"
#include "sparse/local_matrix.hpp"

namespace kola::detail {

/// The first entry, by global row and then column, where something was found.
struct FirstEntry {
  GlobalIndex row = INT64_MAX;
  GlobalIndex column = INT64_MAX;

  bool found() const { return row != INT64_MAX; }
  void join(const FirstEntry& other) {
    if (std::pair(other.row, other.column) < std::pair(row, column)) *this = other;
  }
};

/// Both blocks of a rank's rows, as kernels see them.
template <class Scalar>
struct WholeRows {
  Graph local;
  const Scalar* local_values;
  Graph coupling;
  const Scalar* coupling_values;
  const Index* coupled_rows;

  /// Calls visit(value, column). Ghosts are numbered after the owned columns, of which there are `owned`.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_entry(Index row, Index owned, const Visit& visit) const {
    for (Offset k = local.begin(row); k < local.end(row); ++k) visit(local_values[k], local.columns[k]);
    for_each_coupled_entry(row, owned, visit);
  }

  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_coupled_entry(Index row, Index owned, const Visit& visit) const {
    const Index i = first_at_least(coupled_rows, 0, coupling.rows, row);
    if (i == coupling.rows || coupled_rows[i] != row) return;
    for (Offset k = coupling.begin(i); k < coupling.end(i); ++k) visit(coupling_values[k], owned + coupling.columns[k]);
  }

  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_value(Index row, const Visit& visit) const {
    for_each_entry(row, 0, [&](const Scalar& value, Index /*column*/) { visit(value); });
  }
};

/// A vector by the columns of WholeRows.
template <class Scalar>
struct GhostedVector {
  const Scalar* own;
  const Scalar* ghosts;
  Index owned;

  KOKKOS_INLINE_FUNCTION Scalar operator[](Index column) const {
    return column < owned ? own[column] : ghosts[column - owned];
  }
};

/// One rank's rows of a matrix: its local block and, on several ranks, its coupling block and halo.
template <class Scalar>
class RankMatrix {
 public:
  /// Aliases `values` if they are given, which takes a direct input. Otherwise the values are not yet set.
  RankMatrix(const Partition& row_partition, const Partition& column_partition, const RankPattern& rank_pattern,
             const std::optional<View<Scalar>>& values = {});

  const Context& context() const { return range.context(); }

  /// The local block, then the coupling block if there is one.
  std::vector<LocalMatrix<Scalar>*> blocks();

  WholeRows<Scalar> whole_rows() const {
    if (!coupling) return {local.graph(), local.values().data(), {}, nullptr, nullptr};
    return {local.graph(), local.values().data(), coupling->graph(), coupling->values().data(),
            pattern.coupling->device_rows.data()};
  }

  /// The global place of an entry of either block. Waits for the context.
  FirstEntry locate(const LocalMatrix<Scalar>& block, std::int64_t entry) const;

  /// The caller's values on the device, as the input of both blocks. Collective. The result may lie in `storage`.
  const Scalar* ship(const Scalar* values, Array<Scalar>& storage) const;

  /// The values of the local block, then of the coupling block. The result may lie in `storage`.
  const Scalar* all_values(Array<Scalar>& storage, std::size_t spare_room = 0) const;

  /// Sets up, or reloads, all that products need.
  void prepare();

  /// As in Product, after prepare(). Collective. The local product runs while the halo travels.
  void multiply(Scalar* y, const Scalar* x, const Dots<Scalar>& dots);
  void multiply_and_add(Scalar* y, const Scalar* addend, int sign, const Scalar* x);

  /// `x` with its ghosts, which last until the next product. Collective, after prepare().
  GhostedVector<Scalar> with_ghosts(const Scalar* x);

  /// y += sign × (coupling block) × (ghosts), with the `dots` put right. Public only as it defines kernels.
  void add_coupling(Scalar* y, int sign, const Dots<Scalar>& dots);

  Partition range;
  Partition domain;
  RankPattern pattern;
  LocalMatrix<Scalar> local;
  std::optional<LocalMatrix<Scalar>> coupling;

 private:
  std::optional<Exchange<Scalar>> halo_;
  Array<Scalar> ghosts_;
  Array<Scalar> coupled_sums_;
};

}  // namespace kola::detail
