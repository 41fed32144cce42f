#include "sparse/symmetry.hpp"

#include <algorithm>

#include "base/instantiate.hpp"
#include "parallel/ghosts.hpp"
#include "sparse/csr_blocks.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
KOKKOS_INLINE_FUNCTION bool differ(const Scalar& value, const Scalar& mirror, double root, double other_root) {
  const double difference = magnitude(value - mirror);
  return !(difference <= 100 * epsilon<Scalar> * root * other_root) && difference != 0;
}

/// √|aᵢᵢ|, with the row's largest entry in place of a zero.
template <class Scalar>
Array<double> find_roots(const RankMatrix<Scalar>& matrix, const Scalar* diagonal) {
  const WholeRows<Scalar> rows = matrix.whole_rows();
  Array<double> result(matrix.context(), rows.local.rows);
  double* roots = result.data();
  for_each(
      matrix.context(), "kola::SparseMatrix::row_sizes", rows.local.rows, KOLA_LAMBDA(Offset row) {
        double size = magnitude(diagonal[row]);
        if (size == 0) rows.for_each_value(row, [&](const Scalar& value) { size = larger(size, magnitude(value)); });
        roots[row] = std::sqrt(size);
      });
  return result;
}

struct MirrorFindings {
  First fault;
  Sums<std::int64_t> unmatched;  ///< Blocks above the diagonal, less those that were found from below.

  KOKKOS_INLINE_FUNCTION void join(const MirrorFindings& other) {
    fault.join(other.fault);
    unmatched.join(other.unmatched);
  }
};

/// One search finds the mirror image of a whole node block. It looks back, to rows that are still in the cache.
template <class Scalar, int size>
struct CompareMirrors {
  CsrBlocks<const Scalar, size> blocks;
  const double* roots;
  bool conjugates;
  bool looks_ahead;  ///< Only an unsymmetric pattern needs that.

  KOKKOS_INLINE_FUNCTION void operator()(Index node, Offset block, MirrorFindings& found) const {
    const Index other = blocks.nodes.columns[block];
    found.unmatched[0] += other > node ? 1 : 0;
    if (other > node && !looks_ahead) return;
    const Offset mirror = other == node ? block : blocks.nodes.find(other, node);
    if (mirror >= 0 && other > node) return;
    found.unmatched[0] -= mirror >= 0 && other < node ? 1 : 0;
    for (int a = 0; a < size; ++a)
      for (int b = 0; b < size; ++b) {
        const Scalar* value = &blocks(node, block, a, b);
        const Scalar* stored = mirror >= 0 ? &blocks(other, mirror, b, a) : value;
        const Scalar image = mirror < 0 ? Scalar(0) : conjugates ? conjugate(*stored) : *stored;
        if (on_gpu && *value == image) continue;
        if (differ(*value, image, roots[node * size + a], roots[other * size + b]))
          found.fault.add(smaller(value, stored) - blocks.values);
      }
  }
};

template <class Scalar>
First compare_within(const LocalMatrix<Scalar>& matrix, const double* roots, bool conjugates) {
  const Graph nodes = matrix.pattern().node_graph();
  MirrorFindings found;
  for (const bool looks_ahead : {false, true}) {
    with_node_size(matrix.pattern().node_size(), [&](auto size) {
      const CompareMirrors<Scalar, decltype(size)::value> compare{
          {nodes, matrix.values().data()}, roots, conjugates, looks_ahead};
      found = reduce_entries<MirrorFindings>(matrix.context(), "kola::SparseMatrix::is_symmetric", nodes, compare);
    });
    if (found.unmatched[0] == 0) break;
  }
  return found.fault;
}

/// Each coupling entry goes to the owner of its column, who holds its mirror image if there is one.
template <class Scalar>
FirstEntry compare_across(const RankMatrix<Scalar>& matrix, const Array<double>& device_roots, bool conjugates) {
  struct Entry {
    GlobalIndex row;
    GlobalIndex column;
    double root;
    Scalar value;
  };
  const Context& context = matrix.context();
  const CouplingPattern& coupling = *matrix.pattern.coupling;
  const std::vector<GlobalIndex>& ghosts = coupling.domain.ghost_indices();
  const HostGraph graph = to_host(context, matrix.coupling->graph());
  const std::vector<Scalar> values = download(context, matrix.coupling->values().data(), graph.columns.size());
  const std::vector<double> roots = download(context, device_roots.data(), device_roots.size());
  const GlobalIndex first = matrix.range.first_owned();

  Mail<Entry> letters;
  std::vector<Entry> own;  // by row, then column
  for (std::size_t i = 0; i < coupling.rows.size(); ++i)
    for (Offset k = graph.offsets[i]; k < graph.offsets[i + 1]; ++k) {
      const Entry entry{first + coupling.rows[i], ghosts[graph.columns[k]], roots[coupling.rows[i]], values[k]};
      letters[matrix.range.owner(entry.column)].push_back(entry);
      own.push_back(entry);
    }
  FirstEntry fault;
  for (const auto& [rank, entries] : deliver(context.communicator(), letters))
    for (const Entry& entry : entries) {
      const auto place = std::partition_point(own.begin(), own.end(), [&](const Entry& mirror) {
        return std::pair(mirror.row, mirror.column) < std::pair(entry.column, entry.row);
      });
      const bool has_mirror = place != own.end() && place->row == entry.column && place->column == entry.row;
      const Scalar mirror = has_mirror ? place->value : Scalar(0);
      if (differ(entry.value, conjugates ? conjugate(mirror) : mirror, entry.root, roots[entry.column - first]))
        fault.join({entry.row, entry.column});
    }
  return fault;
}

}  // namespace

template <class Scalar>
FirstEntry find_asymmetry(const RankMatrix<Scalar>& matrix, const Scalar* diagonal, bool conjugates) {
  Array<double> roots;
  FirstEntry fault;
  collectively(matrix.range.communicator(), [&] {
    roots = find_roots(matrix, diagonal);
    const First within = compare_within(matrix.local, roots.data(), conjugates);
    if (within.found()) fault = matrix.locate(matrix.local, within.index);
  });
  if (matrix.coupling) fault.join(compare_across(matrix, roots, conjugates));
  return join_across(matrix.range.communicator(), fault);
}

#define KOLA_MAKE(Scalar) template FirstEntry find_asymmetry(const RankMatrix<Scalar>&, const Scalar*, bool);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
