#include "algebra/symmetry.hpp"

#include <map>

#include "algebra/csr_blocks.hpp"
#include "base/instantiate.hpp"
#include "parallel/ghosts.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
KOKKOS_INLINE_FUNCTION bool differ(const Scalar& value, const Scalar& mirror, double root, double other_root) {
  const double difference = magnitude(value - mirror);
  return difference != 0 && !(difference <= 100 * epsilon<Scalar> * root * other_root);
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

/// One search finds the mirror image of a whole node block.
template <class Scalar>
First compare_within(const LocalMatrix<Scalar>& matrix, const double* roots, bool conjugates) {
  const Scalar* values = matrix.values().data();
  const Graph nodes = matrix.pattern().node_graph();
  const int size = matrix.pattern().node_size();
  const auto compare = KOLA_LAMBDA(Index node, Offset block, First & fault) {
    const Index other = nodes.columns[block];
    const Offset mirror = nodes.find(other, node);
    if (mirror >= 0 && other < node) return;
    for (int a = 0; a < size; ++a)
      for (int b = 0; b < size; ++b) {
        const Offset k = csr_place(nodes, size, node, block, a, b);
        const Scalar stored = mirror < 0 ? Scalar(0) : values[csr_place(nodes, size, other, mirror, b, a)];
        const Scalar image = conjugates ? conjugate(stored) : stored;
        if (!(values[k] == image) && differ(values[k], image, roots[node * size + a], roots[other * size + b]))
          fault.add(k);
      }
  };
  return reduce_entries<First>(matrix.context(), "kola::SparseMatrix::is_symmetric", nodes, compare);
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
  std::map<std::pair<GlobalIndex, GlobalIndex>, Scalar> own;
  for (std::size_t i = 0; i < coupling.rows.size(); ++i)
    for (Offset k = graph.offsets[i]; k < graph.offsets[i + 1]; ++k) {
      const Entry entry{first + coupling.rows[i], ghosts[graph.columns[k]], roots[coupling.rows[i]], values[k]};
      letters[matrix.range.owner(entry.column)].push_back(entry);
      own.emplace_hint(own.end(), std::pair(entry.row, entry.column),
                       conjugates ? conjugate(entry.value) : entry.value);
    }
  FirstEntry fault;
  for (const auto& [rank, entries] : deliver(context.communicator(), letters))
    for (const Entry& entry : entries) {
      const auto mirror = own.find({entry.column, entry.row});
      if (differ(entry.value, mirror != own.end() ? mirror->second : Scalar(0), entry.root,
                 roots[entry.column - first]))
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
