#include "algebra/excerpt.hpp"

#include "algebra/rank_entries.hpp"
#include "base/instantiate.hpp"

namespace kola::detail {
namespace {

/// The numbers below `count` for which `is_chosen` holds.
template <class Number, class IsChosen>
Array<Number> compact(const Context& context, Offset count, const IsChosen& is_chosen) {
  const Array<Offset> counts(context, static_cast<std::size_t>(count) + 1);
  Offset* before = counts.data();
  for_each(
      context, "kola::Excerpt::count", count, KOLA_LAMBDA(Offset k) { before[k] = is_chosen(k) ? 1 : 0; });
  Array<Number> result(context, counts_to_offsets(context, before, count));
  Number* chosen = result.data();
  for_each(
      context, "kola::Excerpt::compact", count, KOLA_LAMBDA(Offset k) {
        if (before[k + 1] > before[k]) chosen[before[k]] = static_cast<Number>(k);
      });
  return result;
}

struct HasMark {
  const std::uint8_t* marks;
  std::uint8_t wanted;
  KOKKOS_INLINE_FUNCTION bool operator()(Offset row) const { return marks[row] == wanted; }
};

/// Where the source's entries go. Columns are global numbers, which a `double` holds exactly, or −1.
template <class Scalar>
struct NewPlaces {
  RankEntries<Scalar> entries;
  const Index* rows;
  const double* columns;

  KOKKOS_INLINE_FUNCTION bool operator()(Offset k) const {
    return rows[entries.row(k)] >= 0 && columns[entries.column(k)] >= 0;
  }
};

template <class Scalar>
Array<double> number_columns(const RankMatrix<Scalar>& source, const Subset& columns) {
  const Index* places = columns.places.data();
  const auto first = static_cast<double>(columns.partition.first_owned());
  return on_all_columns(
      source, KOLA_LAMBDA(Index column) { return places[column] < 0 ? -1.0 : first + places[column]; });
}

template <class Scalar>
GlobalCoordinates locate(const Context& context, const NewPlaces<Scalar>& places, const Array<Offset>& chosen,
                         GlobalIndex first_row) {
  GlobalCoordinates result{{context, chosen.size()}, {context, chosen.size()}};
  const Offset* sources = chosen.data();
  GlobalIndex* rows = result.rows.data();
  GlobalIndex* columns = result.columns.data();
  for_each(
      context, "kola::Excerpt::locate", static_cast<Offset>(chosen.size()), KOLA_LAMBDA(Offset k) {
        rows[k] = first_row + places.rows[places.entries.row(sources[k])];
        columns[k] = static_cast<GlobalIndex>(places.columns[places.entries.column(sources[k])]);
      });
  return result;
}

template <class Scalar>
Array<Scalar> scaled_values(const RankMatrix<Scalar>& source, const Array<Offset>& chosen, Scales scales) {
  Array<double> with_ghosts;
  if (scales.apply)
    with_ghosts = on_all_columns(
        source, KOLA_LAMBDA(Index column) { return scales.columns[column]; });
  const double* of_columns = with_ghosts.data();
  auto result =
      made_collectively(source.range.communicator(), [&] { return Array<Scalar>(source.context(), chosen.size()); });
  const RankEntries<Scalar> entries(source);
  const Offset* sources = chosen.data();
  Scalar* values = result.data();
  for_each(
      source.context(), "kola::Excerpt::gather", static_cast<Offset>(chosen.size()), KOLA_LAMBDA(Offset k) {
        Wide<Scalar> value = widen(entries.value(sources[k]));
        if (scales.apply) value = value * scales.rows[entries.row(sources[k])] * of_columns[entries.column(sources[k])];
        values[k] = Scalar(value);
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
              return compact<Index>(whole.context(), whole.locally_owned_size(), HasMark{marks, wanted});
            }));
}

template <class Scalar>
Excerpt<Scalar>::Excerpt(const RankMatrix<Scalar>& source, const Subset& rows, const Subset& columns, Scales scales)
    : matrix_(source.context()) {
  const Array<double> numbers = number_columns(source, columns);
  const NewPlaces<Scalar> places{RankEntries<Scalar>(source), rows.places.data(), numbers.data()};
  const GlobalCoordinates at = made_collectively(source.range.communicator(), [&] {
    sources_ = compact<Offset>(source.context(), places.entries.size(), places);
    return locate(source.context(), places, sources_, rows.partition.first_owned());
  });
  const Array<Scalar> values = scaled_values(source, sources_, scales);
  matrix_ = SparseMatrix<Scalar>::from_coo(rows.partition, columns.partition, {at.rows.data(), values.size()},
                                           {at.columns.data(), values.size()}, {values.data(), values.size()});
}

template <class Scalar>
void Excerpt<Scalar>::update(const RankMatrix<Scalar>& source, Scales scales) {
  const Array<Scalar> values = scaled_values(source, sources_, scales);
  matrix_.update_values({values.data(), values.size()});
}

template <class Scalar>
void Excerpt<Scalar>::inherit_hints(const Matrix<Scalar>& source, const Subset& columns, Scales scales) {
  const Partition& rows = columns.partition;
  const Index* picks = columns.picks.data();
  if (source.second_field()) {
    auto result =
        made_collectively(source.ranks(), [&] { return Array<std::uint8_t>(rows.context(), columns.picks.size()); });
    const std::uint8_t* old_marks = source.second_field()->data();
    std::uint8_t* marks = result.data();
    for_each(
        rows.context(), "kola::Excerpt::pick_field", rows.locally_owned_size(),
        KOLA_LAMBDA(Index row) { marks[row] = old_marks[picks[row]]; });
    matrix_.storage()->set_second_field(std::move(result));
  }

  // Without a near-nullspace, multigrid takes a constant for each component, which scaling does not leave constant.
  const Modes<Wide<Scalar>>* given = source.near_nullspace().get();
  if (given == nullptr && !scales.apply) return;
  const int count = given != nullptr ? given->count : matrix_.block_size();
  const Wide<Scalar>* modes = given != nullptr ? given->values.data() : nullptr;
  std::vector<Vector<Scalar>> vectors;
  for (int c = 0; c < count; ++c) {
    collectively(source.ranks(), [&] { vectors.emplace_back(rows); });
    Scalar* vector = vectors.back().data();
    for_each(
        rows.context(), "kola::Excerpt::pick_mode", rows.locally_owned_size(), KOLA_LAMBDA(Index row) {
          const std::size_t old = picks[row];
          const Wide<Scalar> value = modes != nullptr ? modes[old * count + c] : Wide<Scalar>(row % count == c ? 1 : 0);
          vector[row] = Scalar(scales.apply ? value / scales.columns[old] : value);
        });
  }
  matrix_.set_near_nullspace(vectors);
}

KOLA_INSTANTIATE(Excerpt);

}  // namespace kola::detail
