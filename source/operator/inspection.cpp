#include "operator/inspection.hpp"

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"
#include "sparse/symmetry.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
Array<Scalar> extract_diagonal(const RankMatrix<Scalar>& matrix) {
  const Context& context = matrix.context();
  const Graph graph = matrix.local.graph();
  const GlobalIndex first = matrix.range.first_owned();
  const GlobalIndex shift = first - matrix.domain.first_owned();
  const Index columns = matrix.domain.locally_owned_size();
  Array<Scalar> result(context, std::clamp<GlobalIndex>(matrix.domain.size() - first, 0, graph.rows));
  const Scalar* values = matrix.local.values().data();
  Scalar* diagonal = result.data();
  for_each(
      context, "kola::SparseMatrix::diagonal", static_cast<Offset>(result.size()), KOLA_LAMBDA(Offset row) {
        const GlobalIndex column = row + shift;
        const Offset entry = column >= 0 && column < columns ? graph.find(row, static_cast<Index>(column)) : -1;
        diagonal[row] = entry < 0 ? Scalar(0) : values[entry];
      });
  if (matrix.range == matrix.domain || !matrix.coupling) return result;

  // Rows and columns are shared differently, so the diagonal also runs through the coupling block.
  const Array<GlobalIndex> ghost_array = upload(context, matrix.pattern.coupling->domain.ghost_indices());
  const GlobalIndex* ghosts = ghost_array.data();
  const Index* rows = matrix.pattern.coupling->device_rows.data();
  const Graph coupling = matrix.coupling->graph();
  const Scalar* coupled = matrix.coupling->values().data();
  for_each_entry(
      context, "kola::SparseMatrix::coupled_diagonal", coupling, KOLA_LAMBDA(Index i, Offset k) {
        if (ghosts[coupling.columns[k]] == first + rows[i]) diagonal[rows[i]] = coupled[k];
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
Inspection<Scalar>::Inspection(const RankMatrix<Scalar>& matrix) : matrix_(matrix) {
  collectively(matrix.range.communicator(), [&] { diagonal_ = extract_diagonal(matrix); });
  facts_ = survey(matrix.range, diagonal_);
}

template <class Scalar>
FirstEntry Inspection<Scalar>::asymmetric_entry() {
  if (!asymmetric_entry_) asymmetric_entry_ = find_asymmetry(matrix_, diagonal_.data(), true);
  return *asymmetric_entry_;
}

template <class Scalar>
bool Inspection<Scalar>::equals_its_transpose() {
  return !(is_complex<Scalar> ? find_asymmetry(matrix_, diagonal_.data(), false) : asymmetric_entry()).found();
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
