#include "operator/row_sizes.hpp"

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"
#include "sparse/all_columns.hpp"

namespace kola::detail {

template <class Scalar>
RowSizes measure_rows(const BlockMatrix<Scalar>& matrix, const Scalar* diagonal, const RowKinds& kinds) {
  const Context& context = matrix.context();
  const BlockRows<Scalar> rows = matrix.rows();
  const RowKinds::Lookup kind = kinds.lookup();
  // A column that was kept for a Dirichlet row is no part of the system that is solved.
  const Array<double> pivot_array = on_all_columns(
      matrix, KOLA_LAMBDA(Index row) { return kind[row] == RowKind::dirichlet ? DBL_MAX : magnitude(diagonal[row]); });
  const double* pivots = pivot_array.data();
  RowSizes result{made_collectively(context.communicator(), [&] { return Array<double>(context, rows.rows); }), {}};
  double* sizes = result.sizes.data();
  const auto measure = KOLA_LAMBDA(Index row, Extremes & of_free_rows) {
    const double own = magnitude(diagonal[row]);
    double eliminated = 0;
    rows.for_each_entry(row, [&](const Scalar& value, Index column) {
      const double entry = magnitude(value);
      if (entry > own && pivots[column] < DBL_MAX) eliminated += entry * smaller(1.0, entry / pivots[column]);
    });
    const double size = sizes[row] = larger(own, eliminated);
    if (kind[row] == RowKind::free && size > 0) of_free_rows.add(size);
  };
  result.of_free_rows = reduce_over_ranks<Extremes>(context, "kola::SparseMatrix::measure_rows", rows.rows, measure);
  return result;
}

template <class Scalar>
Array<double> measure_sensitivities(const BlockMatrix<Scalar>& matrix, const RowSizes& row_sizes,
                                    const RowKinds& kinds) {
  static constexpr double much_smaller = 1.0 / 16;
  const BlockRows<Scalar> rows = matrix.rows();
  const RowKinds::Lookup kind = kinds.lookup();
  const double* own = row_sizes.sizes.data();
  // A row that is small only by its units has entries far above its size. The sign marks those.
  const auto signed_size = KOLA_LAMBDA(Index row) {
    const double largest = rows.largest_in_row(row);
    return kind[row] != RowKind::free ? DBL_MAX : much_smaller * largest <= own[row] ? own[row] : -own[row];
  };
  const Array<double> size_array = on_all_columns(matrix, signed_size);
  const double* sizes = size_array.data();
  auto result = made_collectively(matrix.ranks(), [&] { return Array<double>(matrix.context(), rows.rows); });
  double* sensitivities = result.data();
  for_each(
      matrix.context(), "kola::SparseMatrix::measure_sensitivities", rows.rows, KOLA_LAMBDA(Index row) {
        double to_softer = 0;
        double to_other_units = own[row];
        rows.for_each_entry(row, [&](const Scalar& value, Index column) {
          const double size = magnitude(sizes[column]);
          if (kind[row] != RowKind::free || size >= much_smaller * own[row]) return;
          // Both tests leave out entries that should have been zero.
          if (sizes[column] > 0 && magnitude(value) > 1e-3 * size)
            to_softer = larger(to_softer, larger(magnitude(value), size));
          const double mean = std::sqrt(size) * std::sqrt(own[row]);
          if (sizes[column] < 0 && magnitude(value) > much_smaller * mean)
            to_other_units = smaller(to_other_units, mean);
        });
        sensitivities[row] = to_softer > 0 ? smaller(to_softer, to_other_units) : to_other_units;
      });
  return result;
}

#define KOLA_MAKE(Scalar)                                                                     \
  template RowSizes measure_rows(const BlockMatrix<Scalar>&, const Scalar*, const RowKinds&); \
  template Array<double> measure_sensitivities(const BlockMatrix<Scalar>&, const RowSizes&, const RowKinds&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
