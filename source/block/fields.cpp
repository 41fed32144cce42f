#include "block/fields.hpp"

#include "base/instantiate.hpp"
#include "block/negligible.hpp"
#include "block/skew_coupling.hpp"

namespace kola::detail {
namespace {

Subset not_empty(Subset field, const char* name) {
  if (field.partition.size() == 0)
    throw SetupError(
        "the Schur preconditioner needs two fields, but the ", name, " has no rows. The second is that of ",
        "set_second_field, or else the rows whose diagonal is zero or has the rarer sign, or whose entries are ",
        "mostly skew. Try preconditioner auto.");
  return field;
}

struct RowSumsAndNorms {
  Largest sum, norm;

  KOKKOS_INLINE_FUNCTION void join(const RowSumsAndNorms& other) {
    sum.join(other.sum);
    norm.join(other.norm);
  }
};

/// Compares each row's sum with the largest row, as a row of entries that should be zero may hold mere rounding.
template <class Scalar>
bool rows_sum_to_zero(const BlockMatrix<Scalar>& block) {
  const BlockRows<Scalar> rows = block.rows();
  const auto add = KOLA_LAMBDA(Index row, RowSumsAndNorms & sizes) {
    Wide<Scalar> sum = 0;
    double norm = 0;
    rows.for_each_entry(row, [&](const Scalar& value, Index /*column*/) {
      sum += widen(value);
      norm += magnitude(value);
    });
    sizes.sum.add(magnitude(sum));
    sizes.norm.add(norm);
  };
  const RowSumsAndNorms sizes =
      reduce_over_ranks<RowSumsAndNorms>(block.context(), "kola::Schur::sum_rows", rows.rows, add);
  return sizes.sum.value <= 100 * epsilon<Scalar> * sizes.norm.value;
}

}  // namespace

template <class Scalar>
FieldMarks mark_second_field(Matrix<Scalar>& matrix) {
  if (matrix.hints().second_field) return matrix.hints().second_field;
  const Scalar* diagonal = matrix.inspection().diagonal().data();
  if (matrix.inspection().diagonal_facts().has_one_sign() && has_skew_coupling(matrix.rows(), diagonal)) {
    return made_collectively(matrix.ranks(), [&] {
      auto marks = std::make_shared<Array<std::uint8_t>>(matrix.context(), matrix.range().locally_owned_size());
      mark_by_skew_coupling(matrix.rows(), diagonal, marks->data());
      return marks;
    });
  }
  const DiagonalFacts& facts = matrix.inspection().diagonal_facts();
  const double usual_sign = facts.is_mostly_positive() ? 1 : -1;
  // Beside a pressure's zeros, the rarer sign is that of a few velocities under Newton's reaction term.
  const bool goes_by_sign =
      smaller(facts.signs[0], facts.signs[1]) >= facts.zeros[0] / 10 || !matrix.inspection().asymmetric_entry().found();
  const BlockRows<Scalar> entries = matrix.rows().rows();
  return mark_rows_where(
      matrix.range(), KOLA_LAMBDA(Index row) {
        return (goes_by_sign && !(usual_sign * real_part(diagonal[row]) > 0)) ||
               has_negligible_diagonal(entries, diagonal, row);
      });
}

template <class Scalar>
Fields<Scalar>::Fields(Matrix<Scalar>& matrix, const FieldMarks& marks)
    : first(not_empty(Subset::marked(matrix.range(), marks->data(), 0), "first")),
      second(not_empty(Subset::marked(matrix.range(), marks->data(), 1), "second")),
      a(matrix, first, first),
      b(matrix, first, second),
      c(matrix, second, first),
      d(matrix, second, second) {
  a.inherit_hints(matrix);
}

template <class Scalar>
void Fields<Scalar>::update(const Matrix<Scalar>& matrix) {
  for (Submatrix<Scalar>* block : {&a, &b, &c, &d}) block->update(matrix);
}

template <class Scalar>
bool Fields<Scalar>::ignores_constants() const {
  return rows_sum_to_zero(b->rows()) && rows_sum_to_zero(d->rows()) && rows_sum_to_zero(c->copy_transposed()->rows());
}

KOLA_INSTANTIATE(Fields);

#define KOLA_MAKE(Scalar) template FieldMarks mark_second_field(Matrix<Scalar>&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
