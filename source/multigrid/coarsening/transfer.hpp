#pragma once

#include <memory>

#include "multigrid/block_diagonal.hpp"
#include "multigrid/coarsening/strength.hpp"
#include "operator/near_nullspace.hpp"

namespace kola::detail {

/// Σᵢ |rⱼᵢ|ᵖ mᵢ for each scalar row j of R, where p is 1 or 2. Collective.
template <class Value>
Array<double> restrict_masses(const BlockMatrix<Value>& restriction, const double* masses, int power);

/// Of a level's current values.
template <class Value>
struct Spectrum {
  Diagonal<Value> diagonal;
  const BlockDiagonal<Value>* blocks = nullptr;  ///< If it has them, they are D.
  double largest = 0;                            ///< A bound on the eigenvalues of D⁻¹A, if one is needed.
};

/// A choice of the next level's unknowns, which is made once and then gives an interpolation for any values of the
/// matrix. All that makes or uses one is collective.
template <class Value>
class Transfer {
 public:
  using Vectors = Modes<Wide<Value>>;

  explicit Transfer(const Context& context) : coarse_nodes(0, context) {}
  virtual ~Transfer() = default;

  /// Makes `interpolation`, or renews its values.
  virtual void interpolate(BlockMatrix<Value>& interpolation, const BlockMatrix<Value>& matrix,
                           const Spectrum<Value>& spectrum) = 0;

  /// From now on, interpolates each node from one coarse node at most.
  virtual void use_piecewise_constants(const BlockPattern& /*matrix*/) {}

  /// The masses of the next level. By default, |R| times those of this one.
  virtual Array<double> coarsen_masses(const BlockMatrix<Value>& restriction, const double* masses) const {
    return restrict_masses(restriction, masses, 1);
  }

  virtual std::size_t bytes() const { return 0; }

  Partition coarse_nodes;
  Vectors coarse_modes;  ///< Empty if there are no modes.
};

template <class Value>
using OwnedTransfer = std::unique_ptr<Transfer<Value>>;

template <class Value>
OwnedTransfer<Value> make_smoothed_aggregation(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal,
                                               const Modes<Wide<Value>>& modes, StrengthRule rule);

/// For a scalar matrix.
template <class Value>
OwnedTransfer<Value> make_classical_transfer(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal,
                                             StrengthRule rule, int most_entries);

/// The identity, onto the same nodes on at most this many ranks. Its `interpolate` needs no diagonal.
template <class Value>
OwnedTransfer<Value> make_agglomeration(const BlockMatrix<Value>& matrix, const Modes<Wide<Value>>& modes, int ranks);

/// Counts `matrix` as one block for each node that has a column in `columns`, and none for a node that has `none`
/// there. Its values are not yet set.
template <class Value>
void make_injection(BlockMatrix<Value>& matrix, const Index* columns, Index none) {
  const Index nodes = matrix.range.locally_owned_size();
  Offset* offsets = matrix.start_counting();
  for_each(
      matrix.context(), "kola::AMG::count_injection", nodes,
      KOLA_LAMBDA(Index node) { offsets[node] = columns[node] != none ? 1 : 0; });
  matrix.take_counts();
  matrix.allocate_entries();
  Index* listed = matrix.columns.data();
  for_each(
      matrix.context(), "kola::AMG::list_injection", nodes, KOLA_LAMBDA(Index node) {
        if (columns[node] != none) listed[offsets[node]] = columns[node];
      });
}

}  // namespace kola::detail
