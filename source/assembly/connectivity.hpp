#pragma once

#include <cstdint>
#include <kola/device/input_array.hpp>
#include <kola/parallel/partition.hpp>
#include <optional>

#include "sparse/input/coordinates.hpp"

namespace kola::detail {

/// Which blocks of the element matrices add up to each block of a node graph, as kernels see it.
struct BlockSources {
  static constexpr Offset none = -1;

  Graph nodes;
  const Offset* offsets;  ///< Of each block, in the next two.
  const Offset* places;   ///< Where a source's first row starts, in units of the block size; or `none`.
  const Index* widths;    ///< The nodes of a source's element. Null if all have `width`.
  Index width;
};

/// The transpose of one rank's element-to-node map: for each node and pair of nodes, where the elements hold its terms.
class Connectivity {
 public:
  /// Without `offsets`, each element has `nodes_per_element`. @throws InputError
  Connectivity(const Partition& unknowns, const std::optional<InputIndices>& offsets, InputIndices nodes,
               int nodes_per_element, int block_size);

  int block_size() const { return block_size_; }

  /// How many numbers all element matrices, or all element vectors, hold.
  std::size_t matrix_numbers() const { return blocks_ * block_size_ * block_size_; }
  std::size_t vector_numbers() const { return places_of_nodes_.columns.size() * block_size_; }

  BlockSources sources() const {
    const InputMap& input = pairs_.input;
    return {pairs_.rows.graph(), input.offsets.data(), input.sources.data(), widths_.data(), width_};
  }

  /// For each node, its places in the elements' list of nodes.
  Graph places_of_nodes() const { return places_of_nodes_.graph(); }

  /// The node graph, with each pair as a full block of scalar entries.
  GraphArrays scalar_pattern(const Context& context) const;

  // A step of construction. CUDA lets only public members define kernels.
  void pair_nodes(const Context& context, const Graph& elements, Index nodes);

 private:
  int block_size_;
  Index width_;  ///< Zero for mixed elements.
  std::size_t blocks_ = 0;
  CompressedEntries pairs_;
  Array<Index> widths_;
  GraphArrays places_of_nodes_;
};

}  // namespace kola::detail
