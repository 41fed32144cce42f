#include "multigrid/coarsening/lines.hpp"

#include "base/instantiate.hpp"
#include "multigrid/block_diagonal.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {
namespace {

/// Of −aᵢⱼ / √(aᵢᵢ aⱼⱼ), which is 1/2 along a line and 1/4 at most on a mesh of even elements.
constexpr double tight_coupling = 0.35;

constexpr int fewest_line_nodes = 3;
constexpr int most_line_rows = most_block_rows / 2;

/// A node's two tightest neighbours, or −1.
struct Links {
  Index nodes[2] = {-1, -1};

  KOKKOS_INLINE_FUNCTION bool has(Index node) const { return nodes[0] == node || nodes[1] == node; }
};

template <class Value>
struct LineCouplings {
  BlockRows<Value> rows;
  const Value* diagonal;

  /// A block counts as the mean of its first three diagonal entries.
  KOLA_DEVICE double of(Index node, Offset entry) const {
    const int count = smaller(rows.height, 3);
    double sum = 0;
    for (int a = 0; a < count; ++a) {
      const Value own = diagonal[node * rows.height + a];
      const double scale = std::sqrt(magnitude(own) * magnitude(diagonal[rows.columns[entry] * rows.height + a]));
      if (scale > 0)
        sum -= real_part(inner(phase(own), rows.row(node, a)[(entry - rows.begin(node)) * rows.height + a])) / scale;
    }
    return sum / count;
  }

  /// `most_positive` gets the size of the largest coupling of the other sign.
  KOLA_DEVICE Links links_of(Index node, double& most_positive) const {
    Links links;
    double sizes[2] = {tight_coupling, tight_coupling};
    for (Offset k = rows.begin(node); k < rows.end(node) && rows.columns[k] < rows.rows; ++k) {
      if (rows.columns[k] == node) continue;
      const double size = of(node, k);
      most_positive = larger(most_positive, -size);
      const int weaker = sizes[1] < sizes[0] ? 1 : 0;
      if (size <= sizes[weaker]) continue;
      sizes[weaker] = size;
      links.nodes[weaker] = rows.columns[k];
    }
    return links;
  }
};

/// The neighbour of a node that links back to it, other than the `last`; or −1.
KOKKOS_INLINE_FUNCTION Index next_in_line(const Links* links, Index node, Index last) {
  for (const Index other : links[node].nodes)
    if (other >= 0 && other != last && links[other].has(node)) return other;
  return -1;
}

/// Both ends walk along their line, and the one with the lower number labels it.
Array<Index> label_lines(const Context& context, const Array<Links>& link_array, int most_nodes) {
  const auto nodes = static_cast<Index>(link_array.size());
  const Links* links = link_array.data();
  Array<Index> result(context, nodes);
  Index* labels = result.data();
  fill(context, labels, nodes, unassigned);
  for_each(
      context, "kola::AMG::label_lines", nodes, KOLA_LAMBDA(Index start) {
        Index line[most_line_rows + 1] = {start, next_in_line(links, start, -1)};
        if (line[1] < 0 || next_in_line(links, start, line[1]) >= 0) return;
        int length = 2;
        for (; length <= most_nodes; ++length)
          if ((line[length] = next_in_line(links, line[length - 1], line[length - 2])) < 0) break;
        if (length < fewest_line_nodes || length > most_nodes || line[length - 1] < start) return;
        for (int i = 0; i < length; ++i) labels[line[i]] = start;
      });
  return result;
}

}  // namespace

template <class Value>
bool has_stretched_elements(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal) {
  static constexpr double least_positive = 0.05;
  constexpr double least_share = 0.05;
  const LineCouplings<Value> couplings{matrix.rows(), diagonal.entries.data()};
  using Counts = Sums<int, 2>;
  const auto look = KOLA_LAMBDA(Index sample, Counts & counts) {
    double most_positive = 0;
    const Links links = couplings.links_of(static_cast<Index>(scramble(sample) % couplings.rows.rows), most_positive);
    counts[0] += !links.has(-1) && most_positive > least_positive ? 1 : 0;
    counts[1] += 1;
  };
  const auto counts =
      reduce_over_ranks<Counts>(matrix.context(), "kola::AMG::sample_lines", smaller(matrix.graph.rows, 512), look);
  return counts[0] > least_share * counts[1];
}

template <class Value>
Array<Index> find_lines(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal) {
  const LineCouplings<Value> couplings{matrix.rows(), diagonal.entries.data()};
  const Array<Links> link_array(matrix.context(), matrix.graph.rows);
  Links* links = link_array.data();
  for_each(
      matrix.context(), "kola::AMG::link_nodes", matrix.graph.rows, KOLA_LAMBDA(Index node) {
        double most_positive = 0;
        links[node] = couplings.links_of(node, most_positive);
      });
  return label_lines(matrix.context(), link_array, most_line_rows / matrix.height);
}

#define KOLA_MAKE(Value)                                                                   \
  template bool has_stretched_elements(const BlockMatrix<Value>&, const Diagonal<Value>&); \
  template Array<Index> find_lines(const BlockMatrix<Value>&, const Diagonal<Value>&);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
