#include "sparse/symmetry.hpp"

#include <algorithm>

#include "base/instantiate.hpp"
#include "sparse/all_columns.hpp"
#include "sparse/csr_blocks.hpp"
#include "sparse/ghost_rows.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
KOKKOS_INLINE_FUNCTION bool differ(const Scalar& value, const Scalar& mirror, double root, double other_root) {
  const double difference = magnitude(value - mirror);
  return !(difference <= 100 * epsilon<Scalar> * root * other_root) && difference != 0;
}

/// √|aᵢᵢ|, with the row's largest entry in place of a zero.
template <class Scalar>
Array<double> find_roots(const BlockMatrix<Scalar>& matrix, const Scalar* diagonal) {
  const BlockRows<Scalar> rows = matrix.rows();
  return on_all_columns(
      matrix, KOLA_LAMBDA(Index row) {
        return std::sqrt(diagonal[row] != Scalar(0) ? magnitude(diagonal[row]) : rows.largest_in_row(row));
      });
}

struct MirrorSearch {
  First fault;
  Sums<std::int64_t> unmatched;  ///< Blocks above the diagonal, less those that were found from below.

  KOKKOS_INLINE_FUNCTION void join(const MirrorSearch& other) {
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

  KOKKOS_INLINE_FUNCTION void operator()(Index node, Offset block, MirrorSearch& found) const {
    const Index other = blocks.nodes.columns[block];
    if (other >= blocks.nodes.rows) return;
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
First compare_within(const BlockMatrix<Scalar>& matrix, const double* roots, bool conjugates) {
  const Graph nodes = matrix.nodes().graph;
  MirrorSearch found;
  for (const bool looks_ahead : {false, true}) {
    with_node_size(matrix.nodes().size, [&](auto size) {
      const CompareMirrors<Scalar, decltype(size)::value> compare{
          {nodes, matrix.values.data()}, roots, conjugates, looks_ahead};
      found = reduce_entries<MirrorSearch>(matrix.context(), "kola::SparseMatrix::is_symmetric", nodes, compare);
    });
    if (found.unmatched[0] == 0) break;
  }
  return found.fault;
}

/// Compares the entries in the columns of ghosts with their mirror images in the ghosts' rows.
template <class Scalar>
First compare_across(const BlockMatrix<Scalar>& matrix, const BlockRows<Scalar> ghost_rows, const double* roots,
                     bool conjugates) {
  const BlockRows<Scalar> rows = matrix.rows();
  const auto compare = KOLA_LAMBDA(Index row, First & fault) {
    for (Offset k = rows.first_from(row, rows.rows); k < rows.end(row); ++k) {
      const Offset mirror = ghost_rows.find(rows.columns[k] - rows.rows, row);
      const Scalar image = mirror >= 0 ? ghost_rows.values[mirror] : Scalar(0);
      if (differ(rows.values[k], conjugates ? conjugate(image) : image, roots[row], roots[rows.columns[k]]))
        fault.add(k);
    }
  };
  return reduce_to_host<First>(matrix.context(), "kola::SparseMatrix::is_symmetric_across", rows.rows, compare);
}

}  // namespace

template <class Scalar>
FirstEntry find_asymmetry(const BlockMatrix<Scalar>& matrix, const Scalar* diagonal, bool conjugates) {
  const Array<double> roots = find_roots(matrix, diagonal);
  First fault = made_collectively(matrix.ranks(), [&] { return compare_within(matrix, roots.data(), conjugates); });
  if (const Route* halo = matrix.halo())
    fault.join(compare_across(matrix, fetch_rows(matrix, *halo).rows(), roots.data(), conjugates));
  return join_across(matrix.ranks(), fault.found() ? matrix.locate(fault.index) : FirstEntry());
}

#define KOLA_MAKE(Scalar) template FirstEntry find_asymmetry(const BlockMatrix<Scalar>&, const Scalar*, bool);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
