#include "operator/submatrix.hpp"

#include "base/instantiate.hpp"
#include "operator/all_columns.hpp"

namespace kola::detail {
namespace {

Array<Index> marked_rows(const Context& context, Index count, const std::uint8_t* marks, std::uint8_t wanted) {
  const Array<Offset> counts(context, static_cast<std::size_t>(count) + 1);
  Offset* before = counts.data();
  for_each(
      context, "kola::Excerpt::count_rows", count,
      KOLA_LAMBDA(Index row) { before[row] = marks[row] == wanted ? 1 : 0; });
  Array<Index> result(context, counts_to_offsets(context, before, count));
  Index* rows = result.data();
  for_each(
      context, "kola::Excerpt::list_rows", count, KOLA_LAMBDA(Index row) {
        if (marks[row] == wanted) rows[before[row]] = row;
      });
  return result;
}

/// The source's entries that an excerpt takes, as kernels see them.
template <class Scalar>
struct TakenEntries {
  WholeRows<Scalar> source;
  const Index* picks;
  const double* numbers;
  const Scalar* diagonal;

  KOKKOS_INLINE_FUNCTION bool replaces_diagonal(Index old) const {
    return diagonal != nullptr && diagonal[old] != Scalar(0);
  }

  /// Calls visit(value, old column) for those of a new row.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_entry(Index row, const Visit& visit) const {
    const Index old = picks[row];
    source.for_each_entry(old, source.local.rows, [&](const Scalar& value, Index column) {
      if (numbers[column] >= 0) visit(value, column);
    });
    if (replaces_diagonal(old) && source.local.find(old, old) < 0) visit(Scalar(0), old);
  }
};

template <class Scalar>
Array<double> number_columns(const RankMatrix<Scalar>& source, const Subset& columns) {
  const Index* places = columns.places.data();
  const auto first = static_cast<double>(columns.partition.first_owned());
  return on_all_columns(
      source, KOLA_LAMBDA(Index column) { return places[column] < 0 ? -1.0 : first + places[column]; });
}

/// Fills in the offsets of `rows` rows, and returns their global columns.
template <class Scalar>
Array<GlobalIndex> list_columns(const Context& context, const TakenEntries<Scalar>& taken, Index rows,
                                Offset* offsets) {
  for_each(
      context, "kola::Excerpt::count_entries", rows, KOLA_LAMBDA(Index row) {
        Offset count = 0;
        taken.for_each_entry(row, [&](const Scalar&, Index) { ++count; });
        offsets[row] = count;
      });
  Array<GlobalIndex> result(context, counts_to_offsets(context, offsets, rows));
  GlobalIndex* columns = result.data();
  for_each(
      context, "kola::Excerpt::list_columns", rows, KOLA_LAMBDA(Index row) {
        GlobalIndex* next = columns + offsets[row];
        taken.for_each_entry(
            row, [&](const Scalar&, Index column) { *next++ = static_cast<GlobalIndex>(taken.numbers[column]); });
      });
  return result;
}

void invert_picks(const Subset& subset) {
  const Context& context = subset.partition.context();
  const Index* picks = subset.picks.data();
  Index* places = subset.places.data();
  fill<Index>(context, places, static_cast<Offset>(subset.places.size()), -1);
  for_each(
      context, "kola::Excerpt::invert", static_cast<Offset>(subset.picks.size()),
      KOLA_LAMBDA(Index place) { places[picks[place]] = place; });
}

Array<std::uint8_t> pick_marks(const Subset& subset, const std::uint8_t* old_marks) {
  const Partition& rows = subset.partition;
  auto result =
      made_collectively(rows.communicator(), [&] { return Array<std::uint8_t>(rows.context(), subset.picks.size()); });
  const Index* picks = subset.picks.data();
  std::uint8_t* marks = result.data();
  for_each(
      rows.context(), "kola::Excerpt::pick_field", rows.locally_owned_size(),
      KOLA_LAMBDA(Index row) { marks[row] = old_marks[picks[row]]; });
  return result;
}

/// The `count` vectors of `modes`, or without them a constant for each of `count` components, in the new unknowns.
template <class Scalar>
std::vector<Vector<Scalar>> pick_modes(const Subset& subset, const Wide<Scalar>* modes, int count, Scales scales) {
  const Partition& rows = subset.partition;
  const Index* picks = subset.picks.data();
  std::vector<Vector<Scalar>> vectors;
  for (int c = 0; c < count; ++c) {
    collectively(rows.communicator(), [&] { vectors.emplace_back(rows); });
    Scalar* vector = vectors.back().data();
    for_each(
        rows.context(), "kola::Excerpt::pick_mode", rows.locally_owned_size(), KOLA_LAMBDA(Index row) {
          const std::size_t old = picks[row];
          const Wide<Scalar> value = modes != nullptr ? modes[old * count + c] : Wide<Scalar>(row % count == c ? 1 : 0);
          vector[row] = Scalar(scales.apply ? value / scales.columns[old] : value);
        });
  }
  return vectors;
}

}  // namespace

Subset Subset::of(const Partition& whole, Array<Index> picks) {
  Subset subset{Partition::from_owned_size(static_cast<GlobalIndex>(picks.size()), whole.context()), std::move(picks),
                made_collectively(whole.communicator(),
                                  [&] { return Array<Index>(whole.context(), whole.locally_owned_size()); })};
  invert_picks(subset);
  return subset;
}

Subset Subset::marked(const Partition& whole, const std::uint8_t* marks, std::uint8_t wanted) {
  return of(whole, made_collectively(whole.communicator(), [&] {
              return marked_rows(whole.context(), whole.locally_owned_size(), marks, wanted);
            }));
}

template <class Scalar>
Excerpt<Scalar>::Excerpt(const RankMatrix<Scalar>& source, const Subset& rows, const Subset& columns, Scales scales,
                         const Scalar* diagonal)
    : picks_(rows.picks.data()),
      diagonal_(diagonal),
      numbers_(number_columns(source, columns)),
      matrix_(source.context()) {
  const Context& context = source.context();
  const Index count = rows.partition.locally_owned_size();
  const Array<GlobalIndex> listed = made_collectively(context.communicator(), [&] {
    offsets_ = Array<Offset>(context, static_cast<std::size_t>(count) + 1);
    return list_columns<Scalar>(context, {source.whole_rows(), picks_, numbers_.data(), diagonal_}, count,
                                offsets_.data());
  });
  entries_ = listed.size();
  const Array<Scalar> values = scaled_values(source, scales);
  matrix_ = SparseMatrix<Scalar>(rows.partition, columns.partition, {offsets_.data(), offsets_.size()},
                                 {listed.data(), entries_}, {values.data(), entries_});
}

template <class Scalar>
void Excerpt<Scalar>::update(const RankMatrix<Scalar>& source, Scales scales) {
  const Array<Scalar> values = scaled_values(source, scales);
  matrix_.update_values({values.data(), values.size()});
}

template <class Scalar>
Array<Scalar> Excerpt<Scalar>::scaled_values(const RankMatrix<Scalar>& source, Scales scales) const {
  const Array<double> with_ghosts = scales.apply ? copy_to_all_columns(source, scales.columns) : Array<double>();
  const double* of_columns = with_ghosts.data();
  auto result =
      made_collectively(source.range.communicator(), [&] { return Array<Scalar>(source.context(), entries_); });
  const TakenEntries<Scalar> taken{source.whole_rows(), picks_, numbers_.data(), diagonal_};
  const Offset* offsets = offsets_.data();
  Scalar* values = result.data();
  for_each(
      source.context(), "kola::Excerpt::gather", static_cast<Offset>(offsets_.size() - 1), KOLA_LAMBDA(Index row) {
        Scalar* next = values + offsets[row];
        const Index old = taken.picks[row];
        taken.for_each_entry(row, [&](const Scalar& value, Index column) {
          *next++ = column == old && taken.replaces_diagonal(old) ? taken.diagonal[old]
                    : scales.apply ? Scalar(widen(value) * scales.rows[old] * of_columns[column])
                                   : value;
        });
      });
  return result;
}

template <class Scalar>
void Excerpt<Scalar>::inherit_hints(const Matrix<Scalar>& source, const Subset& columns, Scales scales) {
  if (source.second_field()) matrix_.storage()->set_second_field(pick_marks(columns, source.second_field()->data()));

  // Without a near-nullspace, multigrid takes a constant for each component, which scaling does not leave constant.
  const Modes<Wide<Scalar>>* given = source.near_nullspace().get();
  if (given == nullptr && !scales.apply) return;
  const int count = given != nullptr ? given->count : matrix_.block_size();
  const Wide<Scalar>* modes = given != nullptr ? given->values.data() : nullptr;
  matrix_.set_near_nullspace(pick_modes<Scalar>(columns, modes, count, scales));
}

KOLA_INSTANTIATE(Excerpt);

}  // namespace kola::detail
