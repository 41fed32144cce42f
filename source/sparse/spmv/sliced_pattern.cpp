#include "sparse/spmv/sliced_pattern.hpp"

namespace kola::detail {
namespace {

constexpr int height = Slices::height;

/// Nodes are sorted by length only within this many, so that their columns stay near each other.
constexpr int window = 256;

/// Sorting costs 4 bytes a node in every product, so it waits until padding passes this share.
constexpr double tolerated_padding = 0.2;

Index slice_count(const Graph& graph) { return graph.rows / height + (graph.rows % height != 0 ? 1 : 0); }

/// How many of a node's entries its slice holds.
KOKKOS_INLINE_FUNCTION int sliced_length(const Graph& graph, Index node) {
  return graph.owned_length(node) < static_cast<Offset>(Slices::long_row) ? static_cast<int>(graph.owned_length(node))
                                                                          : 0;
}

KOKKOS_INLINE_FUNCTION Index column_of(const Graph& graph, const Index* renumber, Offset entry) {
  return renumber != nullptr ? renumber[graph.columns[entry]] : graph.columns[entry];
}

Offset count_tiers(const Context& context, const Graph& graph, const Slices& slices, Offset* first_tiers) {
  for_each(
      context, "kola::Slices::measure", slice_count(graph), KOLA_LAMBDA(Offset slice) {
        const Index first = slice * height;
        int tiers = 0;
        for (int i = 0; i < height && i < graph.rows - first; ++i)
          tiers = larger(tiers, sliced_length(graph, slices.node(first + i)));
        first_tiers[slice] = tiers;
      });
  return counts_to_offsets(context, first_tiers, slice_count(graph));
}

/// The nodes of `slices`, by falling length within each window.
Array<Index> sort_windows(const Context& context, const Graph& graph, const Slices& slices, const Schedule* stages) {
  const Array<std::uint8_t> length_array(context, graph.rows);
  std::uint8_t* lengths = length_array.data();
  for_each(
      context, "kola::Slices::list_lengths", graph.rows,
      KOLA_LAMBDA(Index slot) { lengths[slot] = sliced_length(graph, slices.node(slot)); });

  Array<Index> sorted(context, graph.rows);
  Index* nodes = sorted.data();
  const Index* bounds = stages != nullptr ? stages->device_bounds() : nullptr;
  const int stage_count = stages != nullptr ? stages->stages() : 0;
  for_each(
      context, "kola::Slices::sort", graph.rows, KOLA_LAMBDA(Index slot) {
        Index begin = slot - slot % window;
        Index end = begin + smaller(window, graph.rows - begin);
        if (bounds != nullptr) {
          const int next_stage = first_at_least(bounds, 0, stage_count, slot + 1);
          begin = larger(begin, bounds[next_stage - 1]);
          end = smaller(end, bounds[next_stage]);
        }
        const int length = lengths[slot];
        Index place = begin;
        for (Index other = begin; other < end; ++other)
          place += lengths[other] + (other < slot ? 1 : 0) > length ? 1 : 0;
        nodes[place] = slices.node(slot);
      });
  return sorted;
}

void store_columns(const Context& context, const Graph& graph, const Index* renumber, const Slices& layout,
                   const int* is_wide, std::uint8_t* headers) {
  for_each_team(
      context, "kola::Slices::store_columns", graph.rows, Slices::lanes_to_copy(graph, 1),
      KOLA_LAMBDA(const Team& team, Index slot) {
        const Index node = layout.node(slot);
        const Offset first = graph.begin(node);
        const int length = sliced_length(graph, node);
        const bool wide = is_wide[slot / height] != 0;
        const Index* bases = layout.bases + layout.first_tiers[slot / height];
        std::uint16_t* words = layout.words_of(slot / height);
        if (team.lane == 0)
          headers[slot] = smaller<Offset>(graph.owned_length(node), Slices::long_row) | (wide ? Slices::wide : 0);
        for (int k = team.lane; k < length; k += team.size) {
          const Index column = column_of(graph, renumber, first + k);
          if (wide) {
            reinterpret_cast<Index*>(words)[k * height + slot % height] = column;
          } else {
            words[k * height + slot % height] = column - bases[k];
          }
        }
      });
}

}  // namespace

SlicedPattern::SlicedPattern(const Context& context, const Graph& graph, const Index* renumber, const Schedule* stages,
                             NodeOrder order) {
  if (order == NodeOrder::any) nodes_ = cluster_if_scattered(context, graph);
  assign_slots(context, graph, stages);
  compress_columns(context, graph, renumber);
  if (!first_pieces_.empty()) cut_long_rows(context, graph, renumber, stages);
}

void SlicedPattern::assign_slots(const Context& context, const Graph& graph, const Schedule* stages) {
  first_tiers_ = Array<Offset>(context, slice_count(graph) + 1);
  Offset count = count_tiers(context, graph, slices(), first_tiers_.data());
  if (static_cast<double>(count) * height > (1 + tolerated_padding) * static_cast<double>(graph.entries)) {
    nodes_ = sort_windows(context, graph, slices(), stages);
    count = count_tiers(context, graph, slices(), first_tiers_.data());
  }
  bases_ = Array<Index>(context, count);
}

void SlicedPattern::compress_columns(const Context& context, const Graph& graph, const Index* renumber) {
  const bool has_few_slices = on_gpu && graph.rows < threads_to_fill_device;  // and then a thread for each tier
  const int lanes = has_few_slices ? Slices::long_row + 1 : 8;
  constexpr unsigned any_wide = 1;
  constexpr unsigned any_long = 2;
  const Slices layout = slices();
  const Array<int> wide_slices = zeros<int>(context, slice_count(graph));
  int* is_wide = wide_slices.data();
  Index* bases = bases_.data();
  const auto find_bases = KOLA_LAMBDA(Offset thread, Flags & found) {
    const Index slice = thread / lanes;
    const int slots = smaller(height, graph.rows - slice * height);
    for (int i = thread % lanes; i < slots; i += lanes)
      if (graph.owned_length(layout.node(slice * height + i)) >= static_cast<Offset>(Slices::long_row))
        found.bits |= any_long;
    for (int k = thread % lanes; layout.first_tiers[slice] + k < layout.first_tiers[slice + 1]; k += lanes) {
      Index least = INT32_MAX;
      Index most = 0;
      for (int i = 0; i < slots; ++i) {
        const Index node = layout.node(slice * height + i);
        if (k >= sliced_length(graph, node)) continue;
        const Index column = column_of(graph, renumber, graph.begin(node) + k);
        least = smaller(least, column);
        most = larger(most, column);
      }
      bases[layout.first_tiers[slice] + k] = least;
      if (most - least <= UINT16_MAX) continue;
      is_wide[slice] = 1;
      found.bits |= any_wide;
    }
  };
  const unsigned found =
      reduce_to_host<Flags>(context, "kola::Slices::find_bases", slice_count(graph) * lanes, find_bases).bits;

  headers_ = Array<std::uint8_t>(context, graph.rows);
  std::size_t word_tiers = tiers();
  if ((found & any_wide) != 0) {
    first_words_ = Array<Offset>(context, first_tiers_.size());
    Offset* counts = first_words_.data();
    for_each(
        context, "kola::Slices::count_words", slice_count(graph), KOLA_LAMBDA(Index slice) {
          counts[slice] = (layout.first_tiers[slice + 1] - layout.first_tiers[slice]) * (1 + is_wide[slice]);
        });
    word_tiers = counts_to_offsets(context, counts, slice_count(graph));
  }
  words_ = Array<std::uint16_t>(context, word_tiers * height);
  if ((found & any_long) != 0) first_pieces_ = Array<Offset>(context, static_cast<std::size_t>(graph.rows) + 1);
  store_columns(context, graph, renumber, slices(), is_wide, headers_.data());
}

void SlicedPattern::cut_long_rows(const Context& context, const Graph& graph, const Index* renumber,
                                  const Schedule* stages) {
  const Slices layout = slices();
  const Array<Offset> first_places(context, first_pieces_.size());
  Offset* places = first_places.data();
  Offset* first_pieces = first_pieces_.data();
  for_each(
      context, "kola::Slices::count_pieces", graph.rows, KOLA_LAMBDA(Index slot) {
        const Offset length = graph.owned_length(layout.node(slot)) - sliced_length(graph, layout.node(slot));
        places[slot] = length;
        first_pieces[slot] = length == 0 ? 0 : (length - 1) / Slices::longest_piece + 1;
      });
  long_columns_ = Array<Index>(context, counts_to_offsets(context, places, graph.rows));
  pieces_ = Array<Slices::Piece>(context, counts_to_offsets(context, first_pieces, graph.rows));

  Slices::Piece* all = pieces_.data();
  Index* columns = long_columns_.data();
  for_each(
      context, "kola::Slices::cut", pieces() * height, KOLA_LAMBDA(Offset thread) {
        const Offset index = thread / height;
        const Index slot = first_at_least(first_pieces + 1, 0, graph.rows, index + 1);
        const Index node = layout.node(slot);
        const Offset skipped = (index - first_pieces[slot]) * Slices::longest_piece;
        const Slices::Piece piece{
            node, static_cast<int>(smaller<Offset>(graph.owned_length(node) - skipped, Slices::longest_piece)),
            graph.begin(node) + skipped, places[slot] + skipped};
        if (thread % height == 0) all[index] = piece;
        for (int k = thread % height; k < piece.length; k += height)
          columns[piece.place + k] = column_of(graph, renumber, piece.entry + k);
      });

  if (stages == nullptr) return;
  const std::vector<Offset> of_slots = download(context, first_pieces, first_pieces_.size());
  for (const Index bound : stages->bounds()) stage_pieces_.push_back(of_slots[bound]);
}

}  // namespace kola::detail
