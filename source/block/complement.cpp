#include "block/complement.hpp"

#include "base/instantiate.hpp"
#include "block/complement_fill.hpp"
#include "sparse/entrywise.hpp"
#include "sparse/spgemm/multiply.hpp"

namespace kola::detail {
namespace {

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
ComplementModels<Scalar>::ComplementModels(const Fields<Scalar>& fields, bool with_mass)
    : product_(fields.a->context()), with_mass_(with_mass) {
  constexpr double always_allowed = 1 << 27;
  const double fill = fill_from_long_rows(fields.b->rows());
  if (fill > larger(always_allowed, 100.0 * static_cast<double>(fields.a->entries())))
    throw SetupError("the Schur complement would have about ", static_cast<GlobalIndex>(fill),
                     " entries, as very many constraints hold the same unknown. Try preconditioner auto.");
}

template <class Scalar>
void ComplementModels<Scalar>::update(const Fields<Scalar>& fields, const Scalar* diagonal) {
  const BlockMatrix<Scalar>& c = fields.c->rows();
  const BlockMatrix<Scalar>& d = fields.d->rows();
  BlockMatrix<Scalar> scaled_b(d.context()), size_of_c(d.context());
  divide_rows(scaled_b, fields.b->rows(), diagonal);
  multiply(product_, c, c.values.data(), scaled_b);
  laplacian_.compute(d.context(), [&](BlockMatrix<Scalar>& sum) { add(sum, 1, d, -1, product_); });
  sign_ = laplacian_->inspection().diagonal_facts().is_mostly_positive() ? 1 : -1;
  if (with_mass_) {
    take_magnitudes(size_of_c, c);
    take_magnitudes(scaled_b, scaled_b);
    multiply(product_, c, size_of_c.values.data(), scaled_b);
    mass_.compute(d.context(), [&](BlockMatrix<Scalar>& sum) {
      if (!sum.is_counted()) sum.share_pattern(laplacian_->rows());
      add(sum, 1, d, sign_, product_);
      average(sum, laplacian_->rows());
    });
  }
  product_.release_entries();
}

KOLA_INSTANTIATE(ComplementModels);

}  // namespace kola::detail
