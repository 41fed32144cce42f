#pragma once

#include "parallel/exchange.hpp"
#include "sparse/local_block.hpp"
#include "sparse/spmv/panel_rows.hpp"
#include "sparse/spmv/team_rows.hpp"
#include "vector/fused_dots.hpp"

namespace kola::detail {

/// Hands the rows of a coupling block to a store of the whole matrix.
template <class Store>
struct AddToRows {
  const Offset* nodes;
  int height;
  Store store;

  template <class Value>
  KOKKOS_INLINE_FUNCTION void operator()(Offset i, const Value& terms) const {
    store.add(nodes[i / height] * height + i % height, terms);
  }
};

/// The entries of a rank's rows in the columns of other ranks, and the halo that they multiply. They are few, so they
/// are copied into a matrix of their own.
template <class Value>
class Coupling {
 public:
  /// `nodes` is the graph of the `matrix` in blocks of `width` scalar columns. Not collective, after the matrix's
  /// halo().
  Coupling(const BlockPattern& matrix, const Graph& nodes, int width)
      : owned_(matrix.owned_columns() * matrix.width / width),
        halo_(*matrix.halo(), matrix.width),
        ghosts_(matrix.context(), matrix.ghosts.size() * matrix.width),
        owned_ends_(matrix.context(), nodes.rows),
        block_(matrix.context()) {
    find_boundary(nodes);
  }

  /// For Graph::owned_ends.
  const Offset* owned_ends() const { return owned_ends_.data(); }

  /// Takes the matrix's current values. With `takes_dots`, it makes room for add_and_correct().
  void load(const BlockRows<Value>& matrix, bool takes_dots) {
    cut_block(block_, matrix, {static_cast<Index>(boundary_.size()), boundary_.data(), owned_});
    if (takes_dots && terms_.empty()) terms_ = Array<Value>(block_.context(), boundary_.size() * matrix.height);
  }

  Exchange<Value>& halo() { return halo_; }
  Value* ghosts() const { return ghosts_.data(); }

  /// Adds (coupling block) × (ghosts) through the store.
  template <class Store>
  void add(const Store& store) const {
    multiply(AddToRows<Store>{boundary_.data(), block_.height, store});
  }

  /// Adds the same to y, and corrects the `dots` that were taken with it.
  template <class Scalar>
  void add_and_correct(Scalar* y, const Dots<Scalar>& dots) const {
    using Changes = Sums<Wide<Scalar>, 2>;
    if (terms_.empty()) return;
    const Scalar* terms = terms_.data();
    multiply(Overwrite<Scalar>{terms_.data()});
    const Offset* nodes = boundary_.data();
    const int height = block_.height;
    reduce<Changes>(
        block_.context(), "kola::Product::correct_dots", static_cast<Offset>(terms_.size()),
        KOLA_LAMBDA(Offset i, Changes & changes) {
          const Offset row = nodes[i / height] * height + i % height;
          dots.add(row, -y[row], changes);
          y[row] += terms[i];
          dots.add(row, y[row], changes);
        },
        KOLA_LAMBDA(const Changes& changes) {
          dots.products[0] += changes[0];
          if (dots.count == 2) dots.products[1] += changes[1];
        });
  }

  /// Calls `owned_part` while the halo of a panel travels, and then adds its terms. Collective.
  void multiply_panel(const BlockPattern& matrix, const Panel<Value>& x, const StorePanel<Value>& store,
                      const std::function<void()>& owned_part) {
    const Panel<Value> ghosts(x.context(), static_cast<Index>(ghosts_.size()), x.width());
    if (std::exchange(panel_width_, 0) != x.width())
      collectively(matrix.ranks(), [&] { panel_halo_.emplace(*matrix.halo(), matrix.width * x.width()); });
    panel_width_ = x.width();
    panel_halo_->forward(x.data(), ghosts.data(), owned_part);
    detail::multiply_panel(x.context(), block_.rows(), ghosts.packs(), x.packs_in_row(),
                           {store.result, store.result, store.sign, boundary_.data()});
  }

  std::size_t bytes() const {
    return block_.bytes() + (owned_ends_.size() + boundary_.size()) * sizeof(Offset) + ghosts_.size() * sizeof(Value);
  }

  /// Public only as it defines kernels.
  void find_boundary(const Graph& nodes) {
    const Context& context = block_.context();
    const Array<Offset> count_array(context, static_cast<std::size_t>(nodes.rows) + 1);
    const Index owned = owned_;
    Offset* before = count_array.data();
    Offset* ends = owned_ends_.data();
    for_each(
        context, "kola::Product::find_boundary", nodes.rows, KOLA_LAMBDA(Index node) {
          ends[node] = nodes.first_from(node, owned);
          before[node] = ends[node] < nodes.end(node) ? 1 : 0;
        });
    boundary_ = Array<Offset>(context, counts_to_offsets(context, before, nodes.rows));
    Offset* boundary = boundary_.data();
    for_each(
        context, "kola::Product::list_boundary", nodes.rows, KOLA_LAMBDA(Index node) {
          if (before[node] != before[node + 1]) boundary[before[node]] = node;
        });
  }

 private:
  template <class Store>
  void multiply(const Store& store) const {
    multiply_by_teams<0>(block_.context(), "kola::Product::coupling", block_.rows(), ghosts_.data(), store);
  }

  Index owned_;  ///< Columns of nodes.
  Exchange<Value> halo_;
  Array<Value> ghosts_;
  Array<Offset> owned_ends_;
  Array<Offset> boundary_;  ///< The nodes that have entries in the block.
  BlockMatrix<Value> block_;
  Array<Value> terms_;
  std::optional<Exchange<Value>> panel_halo_;
  int panel_width_ = 0;
};

}  // namespace kola::detail
