#include "block/complement.hpp"

#include "base/instantiate.hpp"
#include "block/complement_fill.hpp"
#include "sparse/spgemm/multiply.hpp"
#include "sparse/sum.hpp"

namespace kola::detail {
namespace {

/// A matrix with the same pattern, whose values are not yet set.
template <class Scalar>
BlockMatrix<Scalar> with_pattern_of(const BlockMatrix<Scalar>& matrix) {
  BlockMatrix<Scalar> twin(matrix.context());
  twin.share_pattern(matrix);
  collectively(matrix.ranks(), [&] { twin.allocate_entries(); });
  return twin;
}

/// Δ⁻¹B
template <class Scalar>
BlockMatrix<Scalar> divide_rows(const BlockMatrix<Scalar>& matrix, const Scalar* divisors) {
  BlockMatrix<Scalar> result = with_pattern_of(matrix);
  const Scalar* from = matrix.values.data();
  Scalar* to = result.values.data();
  for_each_entry(
      matrix.context(), "kola::Schur::divide_rows", matrix.graph,
      KOLA_LAMBDA(Index row, Offset k) { to[k] = from[k] / divisors[row]; });
  return result;
}

/// `result` may be the `matrix`.
template <class Scalar>
void take_magnitudes(BlockMatrix<Scalar>& result, const BlockMatrix<Scalar>& matrix) {
  const Scalar* from = matrix.values.data();
  Scalar* to = result.values.data();
  for_each(
      matrix.context(), "kola::Schur::take_magnitudes", matrix.graph.entries,
      KOLA_LAMBDA(Offset k) { to[k] = static_cast<RealOf<Scalar>>(magnitude(from[k])); });
}

/// A = (A + B) / 2, for two matrices with one pattern.
template <class Scalar>
void average(BlockMatrix<Scalar>& a, const BlockMatrix<Scalar>& b) {
  const Scalar* other = b.values.data();
  Scalar* values = a.values.data();
  for_each(
      a.context(), "kola::Schur::average", a.graph.entries,
      KOLA_LAMBDA(Offset k) { values[k] = Scalar(0.5 * widen(other[k]) + 0.5 * widen(values[k])); });
}

}  // namespace

template <class Scalar>
ComplementModels<Scalar>::ComplementModels(const Fields<Scalar>& fields) : product_(fields.a->context()) {
  constexpr double always_allowed = 1 << 27;
  const double fill = fill_from_long_rows(fields.b->rows());
  if (fill > larger(always_allowed, 100.0 * static_cast<double>(fields.a->entries())))
    throw SetupError("the Schur complement would have about ", static_cast<GlobalIndex>(fill),
                     " entries, as very many constraints hold the same unknown. Try preconditioner auto.");
  update(fields);
}

template <class Scalar>
void ComplementModels<Scalar>::update(const Fields<Scalar>& fields) {
  const BlockMatrix<Scalar>& c = fields.c->rows();
  const BlockMatrix<Scalar>& d = fields.d->rows();
  BlockMatrix<Scalar> scaled_b = divide_rows(fields.b->rows(), fields.a->inspection().diagonal().data());
  multiply(product_, c, c.values.data(), scaled_b);
  BlockMatrix<Scalar> first_sum(d.context());
  add(laplacian_ ? laplacian_->rows() : first_sum, 1, d, -1, product_);
  if (!laplacian_) laplacian_ = std::make_shared<Matrix<Scalar>>(std::move(first_sum));
  laplacian_->values_changed();
  sign_ = laplacian_->inspection().diagonal_facts().is_mostly_positive() ? 1 : -1;

  BlockMatrix<Scalar> size_of_c = with_pattern_of(c);
  take_magnitudes(size_of_c, c);
  take_magnitudes(scaled_b, scaled_b);
  multiply(product_, c, size_of_c.values.data(), scaled_b);
  if (!mass_) mass_ = laplacian_->copy();
  add(mass_->rows(), 1, d, sign_, product_);
  product_.release_entries();
  average(mass_->rows(), laplacian_->rows());
  mass_->values_changed();
}

KOLA_INSTANTIATE(ComplementModels);

}  // namespace kola::detail
