#pragma once

#include "multigrid/coarsening/aggregates.hpp"
#include "multigrid/diagonal.hpp"
#include "vector/panel.hpp"

namespace kola::detail {

/// The most scalar rows in one block.
inline constexpr int most_block_rows = 64;

/// The inverses of a level's diagonal blocks, as kernels see them. Each is dense, and lies by columns.
template <class Value>
struct BlockInverses {
  struct Block {
    Offset first;  ///< Among the members.
    int order;     ///< In scalar rows.
    Value* inverse;
  };

  int height;
  const Index* of_nodes;  ///< This and the next three are null if each block is one node.
  const Index* members;
  const Offset* offsets;
  const Offset* starts;  ///< Of each block's values.
  Value* values;

  KOLA_DEVICE Block operator[](Index block) const {
    if (members == nullptr) return {block, height, values + static_cast<std::size_t>(block) * height * height};
    return {offsets[block], static_cast<int>(offsets[block + 1] - offsets[block]) * height, values + starts[block]};
  }

  KOLA_DEVICE Index node_of(Offset member) const {
    return members != nullptr ? members[member] : static_cast<Index>(member);
  }

  /// Items count the scalar rows block by block, so that neighbouring threads read neighbouring values.
  KOLA_DEVICE Index row_of(Offset item) const {
    return node_of(item / height) * height + static_cast<Index>(item % height);
  }

  /// That row of D⁻¹r.
  KOLA_DEVICE Value solve(Offset item, const Value* r) const {
    const Index node = node_of(item / height);
    const Block block = (*this)[members != nullptr ? of_nodes[node] : node];
    const Value* weight = block.inverse + (item - block.first * height);
    Value sum = 0;
    for (int j = 0, member = 0; j < block.order; j += height, ++member) {
      const Value* terms = r + node_of(block.first + member) * height;
      for (int b = 0; b < height; ++b) sum += weight[(j + b) * block.order] * terms[b];
    }
    return sum;
  }

  /// The same for one pack of a panel, whose rows lie `packs` apart.
  KOLA_DEVICE Pack<Value> solve(Offset item, const Pack<Value>* r, int packs) const {
    const Index node = node_of(item / height);
    const Block block = (*this)[members != nullptr ? of_nodes[node] : node];
    const Value* weight = block.inverse + (item - block.first * height);
    Pack<Value> sum = {};
    for (int j = 0, member = 0; j < block.order; j += height, ++member) {
      const Pack<Value>* terms = r + static_cast<std::size_t>(node_of(block.first + member)) * height * packs;
      for (int b = 0; b < height; ++b) sum.add(weight[(j + b) * block.order], Pack<Value>(terms[b * packs]));
    }
    return sum;
  }
};

/// The block diagonal D of a Hermitian level. A block is a node, or a group of nodes on one rank.
template <class Value>
class BlockDiagonal {
 public:
  /// Groups, if any are given, hold all nodes. Waits for the context.
  explicit BlockDiagonal(const BlockPattern& matrix, std::optional<Aggregates> groups = {});

  /// Inverts the blocks, without rows whose diagonal has vanished. It raises pivots that are lost in rounding.
  void load(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal);

  BlockInverses<Value> view() const {
    return {height_,        groups_.of_nodes.data(), groups_.members.data(), groups_.offsets.data(),
            starts_.data(), values_.data()};
  }

  bool has_groups() const { return !starts_.empty(); }
  std::size_t numbers() const { return values_.size(); }
  std::size_t bytes() const {
    return values_.size() * sizeof(Value) + (2 * groups_.members.size() + 2 * starts_.size()) * sizeof(Index);
  }

 private:
  int height_;
  int largest_order_;
  Aggregates groups_;
  Array<Offset> starts_;
  Array<Value> values_;
};

}  // namespace kola::detail
