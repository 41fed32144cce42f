#include "algebra/inspection.hpp"

#include "base/instantiate.hpp"

namespace kola::detail {
namespace {

/// A penalty row's diagonal passes the rest of its row by the first factor, and every diagonal that does not
/// by the second. The second keeps unit Dirichlet rows and merely decoupled unknowns among the ordinary rows.
constexpr double over_its_row = 1e6;
constexpr double over_other_rows = 1e3;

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
  const double tolerance = 100 * epsilon<Scalar>;
  return reduce_entries<First>(
      matrix.context(), "kola::SparseMatrix::is_symmetric", graph, KOKKOS_LAMBDA(Index row, Offset k, First & fault) {
        const Index column = graph.columns[k];
        const Offset mirror = graph.find(column, row);
        const double difference = magnitude(mirror < 0 ? values[k] : values[k] - conjugate(values[mirror]));
        if (difference != 0 && !(difference <= tolerance * roots[row] * roots[column])) fault.add(k);
      });
}

template <class Scalar>
PenaltyRows<Scalar> find_penalty_rows(const LocalMatrix<Scalar>& matrix, const Scalar* diagonal, double least_diagonal,
                                      Array<Scalar>& result) {
  const Context& context = matrix.context();
  const Graph graph = matrix.graph();
  const Scalar* values = matrix.values().data();
  const Array<int> ordinary_rows = zeros<int>(context, graph.rows);
  int* is_ordinary = ordinary_rows.data();
  const Largest largest = reduce_entries<Largest>(
      context, "kola::SparseMatrix::find_ordinary_rows", graph, KOKKOS_LAMBDA(Index row, Offset k, Largest & size) {
        if (graph.columns[k] == row || magnitude(diagonal[row]) > over_its_row * magnitude(values[k])) return;
        is_ordinary[row] = 1;
        size.add(magnitude(diagonal[row]));
      });
  const double ordinary_size = largest.value > 0 ? largest.value : least_diagonal * over_other_rows;

  result = Array<Scalar>(context, graph.rows);
  Scalar* penalties = result.data();
  const Flags any = reduce_to_host<Flags>(
      context, "kola::SparseMatrix::find_penalty_rows", graph.rows, KOKKOS_LAMBDA(Offset row, Flags & found) {
        const bool is_penalty = is_ordinary[row] == 0 && magnitude(diagonal[row]) > over_other_rows * ordinary_size;
        penalties[row] = is_penalty ? diagonal[row] : Scalar(0);
        if (is_penalty) found.bits = 1;
      });
  if (any.bits != 0) return {penalties, ordinary_size};
  result = {};
  return {};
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
  if (facts_.sizes.most <= over_other_rows * facts_.sizes.least) return {};
  if (!penalty_rows_) penalty_rows_ = find_penalty_rows(matrix_, diagonal(), facts_.sizes.least, penalty_diagonal_);
  return *penalty_rows_;
}

KOLA_INSTANTIATE(Inspection);

}  // namespace kola::detail
