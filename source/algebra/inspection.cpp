#include "algebra/inspection.hpp"

#include "algebra/csr_blocks.hpp"
#include "algebra/penalty_rows.hpp"
#include "base/instantiate.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
DiagonalFacts extract_diagonal(const LocalMatrix<Scalar>& matrix, const Array<Scalar>& result) {
  const Graph graph = matrix.graph();
  const Scalar* values = matrix.values().data();
  Scalar* diagonal = result.data();
  const auto extract = KOKKOS_LAMBDA(Offset row, DiagonalFacts & facts) {
    const Offset entry = graph.find(row, row);
    const Scalar value = entry < 0 ? Scalar(0) : values[entry];
    diagonal[row] = value;
    if (value == Scalar(0)) {
      facts.zeros[0] += 1;
      facts.first_zero.add(row);
      return;
    }
    facts.sizes.add(magnitude(value));
    if (real_part(value) >= 0) facts.first_positive.add(row);
    if (real_part(value) <= 0) facts.first_negative.add(row);
  };
  return reduce_to_host<DiagonalFacts>(matrix.context(), "kola::SparseMatrix::diagonal",
                                       static_cast<Offset>(result.size()), extract);
}

template <class Scalar>
First find_asymmetry(const LocalMatrix<Scalar>& matrix, const Scalar* diagonal) {
  const Graph graph = matrix.graph();
  const Scalar* values = matrix.values().data();
  const Array<double> root_sizes(matrix.context(), graph.rows);
  double* roots = root_sizes.data();
  for_each(
      matrix.context(), "kola::SparseMatrix::row_sizes", graph.rows, KOKKOS_LAMBDA(Offset row) {
        double size = magnitude(diagonal[row]);
        if (size == 0)
          for (Offset k = graph.begin(row); k < graph.end(row); ++k) size = larger(size, magnitude(values[k]));
        roots[row] = std::sqrt(size);
      });
  // One search finds the mirror image of a whole node block.
  const double tolerance = 100 * epsilon<Scalar>;
  const Graph nodes = matrix.pattern().node_graph();
  const int size = matrix.pattern().node_size();
  const auto compare = KOKKOS_LAMBDA(Index node, Offset block, First & fault) {
    const Index other = nodes.columns[block];
    const Offset mirror = nodes.find(other, node);
    if (mirror >= 0 && other < node) return;
    for (int a = 0; a < size; ++a)
      for (int b = 0; b < size; ++b) {
        const Offset k = csr_place(nodes, size, node, block, a, b);
        const Scalar image = mirror < 0 ? Scalar(0) : conjugate(values[csr_place(nodes, size, other, mirror, b, a)]);
        const double difference = magnitude(values[k] - image);
        if (difference != 0 && !(difference <= tolerance * roots[node * size + a] * roots[other * size + b]))
          fault.add(k);
      }
  };
  return reduce_entries<First>(matrix.context(), "kola::SparseMatrix::is_symmetric", nodes, compare);
}

}  // namespace

template <class Scalar>
Inspection<Scalar>::Inspection(const LocalMatrix<Scalar>& matrix)
    : matrix_(matrix),
      diagonal_(matrix.context(), std::min(matrix.pattern().rows(), matrix.pattern().columns())),
      facts_(extract_diagonal(matrix, diagonal_)) {}

template <class Scalar>
First Inspection<Scalar>::asymmetric_entry() {
  if (!asymmetric_entry_) asymmetric_entry_ = find_asymmetry(matrix_, diagonal());
  return *asymmetric_entry_;
}

template <class Scalar>
PenaltyRows<Scalar> Inspection<Scalar>::penalty_rows() {
  if (!penalty_rows_) penalty_rows_ = find_penalty_rows(matrix_, diagonal(), facts_.sizes, penalty_diagonal_);
  return *penalty_rows_;
}

KOLA_INSTANTIATE(Inspection);

}  // namespace kola::detail
