// A rank's own columns are one stretch of each sorted row. Moving that stretch to the front puts the ghosts last
// without a sort, and without a number for each entry but its source.
#include "sparse/input/coordinates.hpp"
#include "sparse/input/distribute.hpp"

namespace kola::detail {
namespace {

struct OwnStretches {
  Graph rows;
  const GlobalIndex* columns;
  OwnedRange domain;

  KOKKOS_INLINE_FUNCTION Offset begin(Index row) const {
    const bool starts_inside = rows.length(row) == 0 || columns[rows.begin(row)] >= domain.first;
    return starts_inside ? rows.begin(row) : first_at_least(columns, rows.begin(row), rows.end(row), domain.first);
  }

  KOKKOS_INLINE_FUNCTION Offset end(Index row) const {
    const bool ends_inside = rows.length(row) == 0 || columns[rows.end(row) - 1] < domain.end;
    return ends_inside ? rows.end(row) : first_at_least(columns, rows.begin(row), rows.end(row), domain.end);
  }
};

/// The columns outside the stretches, ascending.
std::vector<GlobalIndex> list_ghosts(const Context& context, const OwnStretches& own) {
  const Graph rows = own.rows;
  const Array<Offset> offset_array(context, static_cast<std::size_t>(rows.rows) + 1);
  Offset* offsets = offset_array.data();
  for_each(
      context, "kola::Pattern::measure_outside", rows.rows,
      KOLA_LAMBDA(Index row) { offsets[row] = rows.length(row) - (own.end(row) - own.begin(row)); });
  const Array<GlobalIndex> outside_array(context, counts_to_offsets(context, offsets, rows.rows));
  GlobalIndex* outside = outside_array.data();
  for_each(
      context, "kola::Pattern::list_outside", rows.rows, KOLA_LAMBDA(Index row) {
        const Offset below = own.begin(row) - rows.begin(row);
        const Offset count = offsets[row + 1] - offsets[row];
        for (Offset k = 0; k < count; ++k)
          outside[offsets[row] + k] = own.columns[k < below ? rows.begin(row) + k : rows.end(row) - count + k];
      });
  std::vector<GlobalIndex> ghosts = download(context, outside, outside_array.size());
  sort_and_merge(ghosts);
  return ghosts;
}

SharedPattern put_ghosts_last(const Shape& shape, const OwnStretches& own) {
  const Context& context = shape.range.context();
  const Graph rows = own.rows;
  std::vector<GlobalIndex> ghost_list = list_ghosts(context, own);
  const Array<GlobalIndex> ghost_array = upload(context, ghost_list);
  GraphArrays local = viewable_rows(context, rows.rows, rows.entries);
  copy_bytes(context, local.offsets.data(), rows.offsets, local.offsets.size() * sizeof(Offset));
  InputMap input{rows.entries, false, {}, Array<Offset>(context, rows.entries)};

  const GlobalIndex* ghosts = ghost_array.data();
  const auto ghost_count = static_cast<Index>(ghost_list.size());
  const Index owned = shape.domain.locally_owned_size();
  Index* columns = local.columns.data();
  Offset* sources = input.sources.data();
  for_each_team(
      context, "kola::Pattern::split_rows", rows.rows, lanes_per_row(rows), KOLA_LAMBDA(const Team& team, Index row) {
        const Offset begin = own.begin(row);
        const Offset end = own.end(row);
        for (Offset k = rows.begin(row) + team.lane; k < rows.end(row); k += team.size) {
          const Offset place = k < begin ? k + (end - begin) : k < end ? k - (begin - rows.begin(row)) : k;
          const GlobalIndex column = own.columns[k];
          columns[place] = own.domain.holds(column) ? static_cast<Index>(column - own.domain.first)
                                                    : owned + first_at_least(ghosts, 0, ghost_count, column);
          sources[place] = k;
        }
      });
  return make_pattern(shape, std::move(local), std::move(input), std::move(ghost_list));
}

}  // namespace

SharedPattern split_rows(const Shape& shape, const GlobalCsr& rows) {
  const OwnStretches own{rows.graph(), rows.columns.data(), OwnedRange(shape.domain)};
  return made_collectively(shape.range.communicator(), [&] { return put_ghosts_last(shape, own); });
}

}  // namespace kola::detail
