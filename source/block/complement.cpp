#include "block/complement.hpp"

#include "base/instantiate.hpp"
#include "sparse/conversion.hpp"
#include "sparse/input/coordinates.hpp"
#include "sparse/spgemm/multiply.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
void divide_rows(BlockMatrix<Scalar>& matrix, const Scalar* divisors) {
  Scalar* values = matrix.values.data();
  for_each_entry(
      matrix.context(), "kola::Schur::divide_rows", matrix.graph,
      KOLA_LAMBDA(Index row, Offset k) { values[k] /= divisors[row]; });
}

template <class Scalar>
void take_magnitudes(BlockMatrix<Scalar>& matrix) {
  Scalar* values = matrix.values.data();
  for_each(
      matrix.context(), "kola::Schur::take_magnitudes", matrix.graph.entries,
      KOLA_LAMBDA(Offset k) { values[k] = static_cast<RealOf<Scalar>>(magnitude(values[k])); });
}

void write_coordinates(const BlockPattern& pattern, GlobalIndex* rows, GlobalIndex* columns) {
  const Array<GlobalIndex> ghost_array = upload(pattern.context(), pattern.ghosts);
  const GlobalIndex* ghosts = ghost_array.data();
  const GlobalIndex first = pattern.range.first_owned();
  const Graph graph = pattern.graph;
  for_each_entry(
      pattern.context(), "kola::Schur::locate", graph, KOLA_LAMBDA(Index row, Offset k) {
        const Index column = graph.columns[k];
        rows[k] = first + row;
        columns[k] = column < graph.rows ? first + column : ghosts[column - graph.rows];
      });
}

/// The sum of two square matrices on the same rows, whose values follow one another.
template <class Scalar>
SparseMatrix<Scalar> sum_of(const BlockPattern& one, const BlockPattern& other, const Array<Scalar>& values) {
  const GlobalCoordinates at = made_collectively(one.ranks(), [&] {
    GlobalCoordinates places{{one.context(), values.size()}, {one.context(), values.size()}};
    write_coordinates(one, places.rows.data(), places.columns.data());
    write_coordinates(other, places.rows.data() + one.graph.entries, places.columns.data() + one.graph.entries);
    return places;
  });
  return SparseMatrix<Scalar>::from_coo(one.range, one.range, {at.rows.data(), values.size()},
                                        {at.columns.data(), values.size()}, {values.data(), values.size()});
}

}  // namespace

template <class Scalar>
ComplementModels<Scalar>::ComplementModels(const Fields<Scalar>& fields)
    : b_(fields.first.partition.context()),
      c_(b_.context()),
      d_(b_.context()),
      product_(b_.context()),
      laplacian_(b_.context()),
      mass_(b_.context()) {
  update(fields);
}

template <class Scalar>
void ComplementModels<Scalar>::update(const Fields<Scalar>& fields) {
  const bool is_new = laplacian_.m() == 0;
  Finest<Scalar, Scalar>::copy(b_, fields.b.matrix().storage()->part(), 1, 1);
  Finest<Scalar, Scalar>::copy(c_, fields.c.matrix().storage()->part(), 1, 1);
  Finest<Scalar, Scalar>::copy(d_, fields.d.matrix().storage()->part(), 1, 1);
  divide_rows(b_, fields.a.matrix().storage()->inspection().diagonal().data());
  multiply(product_, c_, c_.values.data(), b_);
  const Array<Scalar> values = terms(-1);
  if (is_new) {
    laplacian_ = sum_of(d_, product_, values);
    mass_ = laplacian_;
  } else {
    laplacian_.update_values({values.data(), values.size()});
  }
  sign_ = laplacian_.storage()->inspection().diagonal_facts().is_mostly_positive() ? 1 : -1;

  take_magnitudes(b_);
  take_magnitudes(c_);
  multiply(product_, c_, c_.values.data(), b_);
  const VectorKernels<Scalar> kernels(b_.context(), static_cast<Index>(values.size()));
  kernels.combine(values.data(), 0.5, values.data(), 0.5, terms(sign_).data());
  mass_.update_values({values.data(), values.size()});
}

template <class Scalar>
Array<Scalar> ComplementModels<Scalar>::terms(double factor) const {
  return made_collectively(d_.ranks(), [&] {
    const std::size_t count = static_cast<std::size_t>(d_.graph.entries) + product_.graph.entries;
    if (count > INT32_MAX)
      throw SetupError("the Schur complement's model has ", count, " entries, too many for one rank.");
    Array<Scalar> values(d_.context(), count);
    copy_bytes(d_.context(), values.data(), d_.values.data(), d_.graph.entries * sizeof(Scalar));
    VectorKernels<Scalar>(d_.context(), static_cast<Index>(product_.graph.entries))
        .scale(values.data() + d_.graph.entries, factor, product_.values.data());
    return values;
  });
}

KOLA_INSTANTIATE(ComplementModels);

}  // namespace kola::detail
