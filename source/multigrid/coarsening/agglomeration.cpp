// Moves a small level onto fewer ranks, by an identity whose rows and columns are shared out differently. Runs of
// consecutive ranks hand their nodes to the first of them, so every node keeps its number.
#include <numeric>

#include "base/instantiate.hpp"
#include "multigrid/coarsening/transfer.hpp"
#include "sparse/all_columns.hpp"

namespace kola::detail {
namespace {

Partition merge_shares(const Partition& nodes, int runs) {
  const Communicator& ranks = nodes.communicator();
  const std::vector<GlobalIndex> shares = gather_numbers(ranks, nodes.locally_owned_size());
  const auto owners = std::count_if(shares.begin(), shares.end(), [](GlobalIndex share) { return share > 0; });
  std::vector<GlobalIndex> merged(shares.size());
  std::size_t leader = 0;
  GlobalIndex owner = 0;
  for (std::size_t rank = 0; rank < shares.size(); ++rank) {
    if (shares[rank] == 0) continue;
    if (owner == 0 || owner * runs / owners != (owner - 1) * runs / owners) leader = rank;
    merged[leader] += shares[rank];
    ++owner;
  }
  return Partition::from_owned_size(merged[ranks.rank()], nodes.context());
}

template <class Value>
class Agglomeration final : public Transfer<Value> {
 public:
  Agglomeration(const BlockMatrix<Value>& matrix, const Modes<Wide<Value>>& modes, int ranks)
      : Transfer<Value>(matrix.context()) {
    this->coarse_nodes = merge_shares(matrix.range, ranks);
    if (modes.count == 0) return;
    BlockPattern wanted(matrix.context());  // a leader's own nodes, followed by the others' as ghosts
    wanted.domain = matrix.range;
    wanted.ghosts.resize(larger(this->coarse_nodes.locally_owned_size() - matrix.graph.rows, 0));
    std::iota(wanted.ghosts.begin(), wanted.ghosts.end(), matrix.range.first_owned() + matrix.graph.rows);
    this->coarse_modes = {with_ghost_values(wanted, modes.values.data(), matrix.height * modes.count), modes.count,
                          modes.node_size, modes.translations};
  }

  void interpolate(BlockMatrix<Value>& identity, const BlockMatrix<Value>& matrix,
                   const Spectrum<Value>& /*spectrum*/) override {
    if (identity.is_counted()) return;
    const int size = matrix.height;
    identity.range = matrix.range;
    identity.domain = this->coarse_nodes;
    identity.height = identity.width = size;
    identity.ghosts.resize(identity.owned_columns() == 0 ? matrix.graph.rows : 0);
    std::iota(identity.ghosts.begin(), identity.ghosts.end(), matrix.range.first_owned());
    collectively(matrix.ranks(), [&] {
      std::vector<Index> columns(matrix.graph.rows);
      std::iota(columns.begin(), columns.end(), 0);
      make_injection(identity, upload(matrix.context(), columns).data(), -1);
      fill_identity(identity);
    });
  }

  static void fill_identity(const BlockMatrix<Value>& identity) {
    const int size = identity.height;
    Value* values = identity.values.data();
    for_each(
        identity.context(), "kola::AMG::identity", static_cast<Offset>(identity.values.size()),
        KOLA_LAMBDA(Offset k) { values[k] = k / size % size == k % size ? 1 : 0; });
  }
};

}  // namespace

template <class Value>
OwnedTransfer<Value> make_agglomeration(const BlockMatrix<Value>& matrix, const Modes<Wide<Value>>& modes, int ranks) {
  return std::make_unique<Agglomeration<Value>>(matrix, modes, ranks);
}

#define KOLA_MAKE(Value) \
  template OwnedTransfer<Value> make_agglomeration(const BlockMatrix<Value>&, const Modes<Wide<Value>>&, int);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
