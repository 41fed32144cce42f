#pragma once

#include <cstdint>
#include <vector>

#include "device/team.hpp"
#include "sparse/spmv/locality.hpp"

namespace kola::detail {

/// The columns of a graph, arranged for one GPU thread a row (sliced ELLPACK; Kreutzer et al., SISC 36, 2014).
///
/// Each node has a slot, and 32 slots form a slice. A slice stores its nodes' first entries side by side,
/// then their second entries, and so on; such a set of 32 is a tier. Padding is stored but never read.
/// A column is its tier's smallest plus one word of 16 bits. In a wide slice, where that falls short, it is a whole
/// Index. Rows too long for one thread are cut into pieces, each for a team. The height only makes loads coalesce: no
/// kernel relies on a slice's threads running together.
struct Slices {
  static constexpr int height = 32;
  static constexpr int longest_piece = 2048;

  /// A slot's header holds its length, or `long_row`, and the `wide` bit.
  static constexpr unsigned long_row = 127;
  static constexpr unsigned wide = 128;

  struct Piece {
    Index node;
    int length;
    Offset entry;  ///< Of the graph, where the piece starts.
    Offset place;  ///< In `long_columns`, where the piece starts.
  };

  const Index* nodes;  ///< Of each slot; null if every node has its own slot.
  const std::uint8_t* headers;
  const Offset* first_tiers;  ///< Of each slice.
  const Index* bases;         ///< Of each tier.
  const Offset* first_words;  ///< Of each slice, in units of `height`.
  std::uint16_t* words;

  const Offset* first_pieces;  ///< Of each slot; null if no row is long.
  const Piece* pieces;
  const Index* long_columns;

  /// How many lanes share a row on its way from CSR. With a few, both the reads and the writes fill their sectors.
  static int lanes_to_copy(const Graph& graph, int node_size) {
    return lanes_for(smaller(4.0, graph.mean_length() * node_size / 8));
  }

  KOKKOS_INLINE_FUNCTION Index node(Index slot) const { return nodes != nullptr ? nodes[slot] : slot; }
  KOKKOS_INLINE_FUNCTION std::uint16_t* words_of(Index slice) const {
    return words + static_cast<std::size_t>(first_words[slice]) * height;
  }
};

/// Builds and owns Slices.
class SlicedPattern {
 public:
  /// Stores column c as renumber[c] if that is given. Where row lengths are uneven, nodes trade slots with
  /// near ones to save padding, but never with those of another of the `stages`.
  SlicedPattern(const Context& context, const Graph& graph, const Index* renumber, const Schedule* stages,
                NodeOrder order);

  Slices slices() const {
    const Offset* first_words = first_words_.empty() ? first_tiers_.data() : first_words_.data();
    return {nodes_.data(), headers_.data(),      first_tiers_.data(), bases_.data(),       first_words,
            words_.data(), first_pieces_.data(), pieces_.data(),      long_columns_.data()};
  }

  std::size_t tiers() const { return bases_.size(); }
  std::size_t long_entries() const { return long_columns_.size(); }
  Offset pieces() const { return static_cast<Offset>(pieces_.size()); }

  std::size_t bytes() const {
    return headers_.size() + words_.size() * sizeof(std::uint16_t) +
           (nodes_.size() + bases_.size() + long_columns_.size()) * sizeof(Index) +
           (first_tiers_.size() + first_words_.size() + first_pieces_.size()) * sizeof(Offset);
  }

  /// The first piece of a stage, if there are any pieces.
  Offset first_piece_of(int stage) const { return stage_pieces_[stage]; }

  // The steps of construction. CUDA lets only public members define kernels.
  void assign_slots(const Context& context, const Graph& graph, const Schedule* stages);
  void compress_columns(const Context& context, const Graph& graph, const Index* renumber);
  void cut_long_rows(const Context& context, const Graph& graph, const Index* renumber, const Schedule* stages);

 private:
  Array<Index> nodes_;
  Array<std::uint8_t> headers_;
  Array<Offset> first_tiers_;
  Array<Index> bases_;
  Array<Offset> first_words_;  ///< Empty if no slice is wide.
  Array<std::uint16_t> words_;
  Array<Offset> first_pieces_;
  Array<Slices::Piece> pieces_;
  Array<Index> long_columns_;
  std::vector<Offset> stage_pieces_;
};

}  // namespace kola::detail
