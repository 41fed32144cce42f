#include "operator/inspection.hpp"

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"
#include "sparse/symmetry.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
Array<Scalar> extract_diagonal(const BlockMatrix<Scalar>& matrix) {
  const Context& context = matrix.context();
  const BlockRows<Scalar> rows = matrix.rows();
  const GlobalIndex first = matrix.range.first_owned();
  const GlobalIndex shift = first - matrix.domain.first_owned();
  const Index columns = matrix.domain.locally_owned_size();
  Array<Scalar> result(context, std::clamp<GlobalIndex>(matrix.domain.size() - first, 0, rows.rows));
  Scalar* diagonal = result.data();
  // If rows and columns are shared differently, the diagonal also runs through the ghosts, which ascend.
  const Array<GlobalIndex> ghost_array =
      matrix.range == matrix.domain ? Array<GlobalIndex>() : upload(context, matrix.ghosts);
  const GlobalIndex* ghosts = ghost_array.data();
  const auto ghost_count = static_cast<Index>(ghost_array.size());
  for_each(
      context, "kola::SparseMatrix::diagonal", static_cast<Offset>(result.size()), KOLA_LAMBDA(Index row) {
        Offset entry = -1;
        if (row + shift >= 0 && row + shift < columns) {
          entry = rows.find(row, static_cast<Index>(row + shift));
        } else {
          const Index ghost = first_at_least(ghosts, 0, ghost_count, first + row);
          if (ghost < ghost_count && ghosts[ghost] == first + row) entry = rows.find(row, columns + ghost);
        }
        diagonal[row] = entry < 0 ? Scalar(0) : rows.values[entry];
      });
  return result;
}

template <class Scalar>
DiagonalFacts survey(const Partition& range, const Array<Scalar>& entries) {
  const Scalar* diagonal = entries.data();
  const GlobalIndex first = range.first_owned();
  const auto add = KOLA_LAMBDA(Offset row, DiagonalFacts & facts) {
    const Scalar value = diagonal[row];
    if (value == Scalar(0)) {
      facts.zeros[0] += 1;
      facts.first_zero.add(first + row);
      return;
    }
    facts.sizes.add(magnitude(value));
    facts.signs[0] += real_part(value) > 0 ? 1 : 0;
    facts.signs[1] += real_part(value) < 0 ? 1 : 0;
    if (real_part(value) >= 0) facts.first_positive.add(first + row);
    if (real_part(value) <= 0) facts.first_negative.add(first + row);
  };
  return reduce_over_ranks<DiagonalFacts>(range.context(), "kola::SparseMatrix::survey_diagonal",
                                          static_cast<Offset>(entries.size()), add);
}

}  // namespace

template <class Scalar>
Inspection<Scalar>::Inspection(const BlockMatrix<Scalar>& matrix) : matrix_(matrix) {
  collectively(matrix.ranks(), [&] { diagonal_ = extract_diagonal(matrix); });
  facts_ = survey(matrix.range, diagonal_);
}

template <class Scalar>
FirstEntry Inspection<Scalar>::asymmetric_entry() {
  if (!asymmetric_entry_) asymmetric_entry_ = find_asymmetry(matrix_, diagonal_.data(), true);
  return *asymmetric_entry_;
}

template <class Scalar>
bool Inspection<Scalar>::equals_its_transpose() {
  if (!equals_its_transpose_)
    equals_its_transpose_ =
        !(is_complex<Scalar> ? find_asymmetry(matrix_, diagonal_.data(), false) : asymmetric_entry()).found();
  return *equals_its_transpose_;
}

template <class Scalar>
const RowKinds& Inspection<Scalar>::row_kinds() {
  if (!row_kinds_) row_kinds_ = classify_rows(matrix_, diagonal_.data());
  return *row_kinds_;
}

template <class Scalar>
const RowSizes& Inspection<Scalar>::row_sizes() {
  if (!row_sizes_) row_sizes_ = measure_rows(matrix_, diagonal_.data(), row_kinds());
  return *row_sizes_;
}

template <class Scalar>
const Array<double>& Inspection<Scalar>::sensitivities() {
  if (!sensitivities_) sensitivities_ = measure_sensitivities(matrix_, row_sizes(), row_kinds());
  return *sensitivities_;
}

KOLA_INSTANTIATE(Inspection);

}  // namespace kola::detail
