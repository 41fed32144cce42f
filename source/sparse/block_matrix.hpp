// The matrices of a hierarchy. Their blocks have any height and width, which are known only at run time.
#pragma once

#include <optional>

#include "device/team.hpp"
#include "parallel/exchange.hpp"
#include "parallel/ghosts.hpp"
#include "sparse/graph.hpp"

namespace kola::detail {

/// Compressed rows of blocks, as kernels see them. Values lie in CSR's order: each scalar row is contiguous.
template <class Value>
struct BlockRows : Graph {
  int height = 1;
  int width = 1;
  Value* values = nullptr;

  /// Scalar row `a` of a node. Column b of its k-th block is at k × width + b.
  KOKKOS_INLINE_FUNCTION Value* row(Index node, int a) const {
    return values + (static_cast<std::size_t>(begin(node)) * height + a * length(node)) * width;
  }
};

/// One rank's block rows of a matrix between two partitions of nodes. A column counts the nodes that the rank owns,
/// and then its ghosts.
struct BlockPattern {
  explicit BlockPattern(const Context& context) : range(0, context), domain(0, context) {}

  const Context& context() const { return range.context(); }
  const Communicator& ranks() const { return range.communicator(); }
  Index owned_columns() const { return domain.locally_owned_size(); }
  Index all_columns() const { return owned_columns() + static_cast<Index>(ghosts.size()); }
  double mean_length() const { return static_cast<double>(graph.entries) / larger(graph.rows, 1); }

  /// A team that gives each lane a few of a row's blocks.
  int lanes() const { return lanes_for(mean_length() / 8); }

  /// Takes all of `other` but its entries.
  void shape_like(const BlockPattern& other) {
    range = other.range;
    domain = other.domain;
    ghosts = other.ghosts;
    height = other.height;
    width = other.width;
  }

  /// From the owners of nodes to the ghosts; null on one rank. The first call is collective.
  const Route* halo() const {
    if (!halo_) halo_ = find_ghosts(domain, ghosts);
    return halo_ ? &halo_->route : nullptr;
  }

  Partition range;
  Partition domain;
  std::vector<GlobalIndex> ghosts;
  int height = 1;
  int width = 1;
  Graph graph;  ///< Of the next two, or of the user's matrix.
  Array<Offset> offsets;
  Array<Index> columns;

 private:
  mutable std::shared_ptr<const Ghosts> halo_;
};

template <class Value>
struct BlockMatrix : BlockPattern {
  using BlockPattern::BlockPattern;

  BlockRows<Value> rows() const { return {graph, height, width, values.data()}; }

  /// Whether the lengths of the rows are known.
  bool is_counted() const { return graph.offsets != nullptr; }

  /// Room for the length of each row that this rank owns, or of this many.
  Offset* start_counting(std::optional<std::size_t> nodes = {}) {
    offsets = Array<Offset>(context(), nodes.value_or(range.locally_owned_size()) + 1);
    return offsets.data();
  }

  /// Takes the lengths that have been written there. Waits for the context.
  /// @throws SetupError if they add up to more than an Offset holds.
  void take_counts();

  /// Makes room for the columns and values of counted rows, unless there is some.
  void allocate_entries();

  /// Keeps only the lengths of the rows.
  void release_entries() {
    columns = {};
    values = {};
    graph.columns = nullptr;
  }

  std::size_t bytes() const {
    return offsets.size() * sizeof(Offset) + columns.size() * sizeof(Index) + values.size() * sizeof(Value);
  }

  Array<Value> values;
};

/// Calls `work` with a flag as a compile-time constant.
template <class Work>
void with_flag(bool flag, const Work& work) {
  flag ? work(std::true_type()) : work(std::false_type());
}

/// Fills in the ghosts of an array that holds `width` values for each column of `pattern`. Collective.
template <class T>
void update_ghosts(const BlockPattern& pattern, T* items, int width) {
  const Route* halo = pattern.halo();
  if (halo == nullptr) return;
  Exchange<T> exchange(*halo, width);
  exchange.forward(items, items + static_cast<std::size_t>(pattern.owned_columns()) * width);
  pattern.context().fence();  // before the message buffers go
}

/// Room for `width` values for each column of `pattern`. Collective, so that all ranks hear if memory runs out.
template <class T>
Array<T> for_all_columns(const BlockPattern& pattern, int width) {
  return made_collectively(pattern.ranks(), [&] {
    return Array<T>(pattern.context(), static_cast<std::size_t>(pattern.all_columns()) * width);
  });
}

/// A copy of `width` values for each owned column of `pattern`, followed by those of its ghosts. Collective.
template <class T>
Array<T> with_ghost_values(const BlockPattern& pattern, const T* owned, int width) {
  Array<T> all = for_all_columns<T>(pattern, width);
  copy_bytes(pattern.context(), all.data(), owned, sizeof(T) * width * pattern.owned_columns());
  update_ghosts(pattern, all.data(), width);
  return all;
}

/// A copy of `matrix`, followed by the rows that `halo` brings from other ranks. Those may add ghosts, and are not
/// sorted. Collective.
template <class Value>
BlockMatrix<Value> with_ghost_rows(const BlockMatrix<Value>& matrix, const Route& halo);

/// A matrix with a row for every column of `left`, ghosts included. On one rank it is the matrix itself. Collective.
template <class Value>
class GhostedRows {
 public:
  GhostedRows(const BlockMatrix<Value>& matrix, const BlockPattern& left) : matrix_(matrix) {
    if (const Route* halo = left.halo()) copy_ = with_ghost_rows(matrix, *halo);
  }

  const BlockMatrix<Value>& operator*() const { return copy_ ? *copy_ : matrix_; }
  const BlockMatrix<Value>* operator->() const { return &**this; }

 private:
  const BlockMatrix<Value>& matrix_;
  std::optional<BlockMatrix<Value>> copy_;
};

/// Makes `adjoint` the conjugate transpose of `matrix`, whose rows are sorted. If it has been that before, only its
/// values change. Collective.
template <class Value>
void transpose(BlockMatrix<Value>& adjoint, const BlockMatrix<Value>& matrix);

}  // namespace kola::detail
