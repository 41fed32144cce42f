// Minimum degree on explicit elimination graphs (Tinney and Walker, Proc. IEEE 55, 1967), with one thread for each
// leaf. Degrees count the neighbours in the separators too (Pellegrini, Roman and Amestoy, Concurrency 12, 2000). Those
// are hashed into a few words, so two may count as one.
#include "graph/dissection/minimum_degree.hpp"

namespace kola::detail {
namespace {

struct Neighbours {
  static constexpr int halo_words = 3;

  NodeSet inside = 0;
  NodeSet halo[halo_words] = {};

  KOKKOS_INLINE_FUNCTION void add_to_halo(Index node) {
    const auto bit = static_cast<int>(scramble(node) % (std::uint64_t{halo_words} * small_part));
    halo[bit / small_part] |= set_of(bit % small_part);
  }

  KOKKOS_INLINE_FUNCTION void join(const Neighbours& other) {
    inside |= other.inside;
    for (int word = 0; word < halo_words; ++word) halo[word] |= other.halo[word];
  }

  KOKKOS_INLINE_FUNCTION int degree(NodeSet left) const {
    int count = count_bits(inside & left);
    for (const NodeSet word : halo) count += count_bits(word);
    return count;
  }
};

}  // namespace

void order_by_minimum_degree(const PartGraph& part_graph, const std::vector<Leaf>& leaves, Index* order) {
  const Context& context = part_graph.context();
  const WeightedGraph graph = part_graph.view();
  const Array<Index> place_array(context, graph.rows);
  Index* places = place_array.data();
  for_each(
      context, "kola::Dissection::find_places", graph.rows, KOLA_LAMBDA(Index place) { places[order[place]] = place; });

  const Array<Leaf> leaf_array = upload(context, leaves);
  const Leaf* all = leaf_array.data();
  for_each(
      context, "kola::Dissection::minimum_degree", static_cast<Offset>(leaves.size()), KOLA_LAMBDA(Offset index) {
        const Leaf leaf = all[index];
        Index nodes[small_part];
        Neighbours neighbours[small_part];
        for (int i = 0; i < leaf.size; ++i) {
          nodes[i] = order[leaf.first + i];
          neighbours[i].inside = set_of(i);
          for (Offset k = graph.begin(nodes[i]); k < graph.end(nodes[i]); ++k) {
            const Index place = places[graph.columns[k]] - leaf.first;
            if (place < leaf.size) neighbours[i].inside |= set_of(place);
            if (place >= leaf.size) neighbours[i].add_to_halo(graph.columns[k]);
          }
        }
        NodeSet left = ~NodeSet{0} >> (small_part - leaf.size);
        for (Index place = leaf.first; left != 0; ++place) {
          int pivot = 0;
          int least = INT32_MAX;
          for (NodeSet rest = left; rest != 0; rest &= rest - 1) {
            const int degree = neighbours[first_of(rest)].degree(left);
            if (degree < least) pivot = first_of(rest);
            least = smaller(least, degree);
          }
          order[place] = nodes[pivot];
          left &= ~set_of(pivot);
          for (NodeSet rest = neighbours[pivot].inside & left; rest != 0; rest &= rest - 1)
            neighbours[first_of(rest)].join(neighbours[pivot]);
        }
      });
}

}  // namespace kola::detail
