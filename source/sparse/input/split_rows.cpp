// A rank's own columns are one stretch of each sorted row. So its block is cut out without a sort, and without
// a number for each entry but its source.
#include "device/team.hpp"
#include "sparse/input/coupling.hpp"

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

SharedPattern cut_own_block(const Shape& shape, const OwnStretches& own, std::vector<GlobalEntry>& coupled) {
  const Context& context = shape.range.context();
  const Graph rows = own.rows;
  const Array<Offset> offset_array(context, static_cast<std::size_t>(rows.rows) + 1);
  Offset* offsets = offset_array.data();
  for_each(
      context, "kola::Pattern::measure_inside", rows.rows,
      KOLA_LAMBDA(Index row) { offsets[row] = own.end(row) - own.begin(row); });
  const Offset inside = counts_to_offsets(context, offsets, rows.rows);

  RowBuffers block(context, rows.rows, inside);
  copy_bytes(context, block.offsets.data(), offsets, offset_array.size() * sizeof(Offset));
  InputMap input{rows.entries, false, {}, Array<Offset>(context, inside)};
  const Array<GlobalEntry> outside_array(context, rows.entries - inside);
  Index* columns = block.indices.data();
  Offset* sources = input.sources.data();
  GlobalEntry* outside = outside_array.data();
  const GlobalIndex first_row = shape.range.first_owned();
  for_each_team(
      context, "kola::Pattern::split_rows", rows.rows, lanes_per_row(rows), KOLA_LAMBDA(const Team& team, Index row) {
        const Offset begin = own.begin(row);
        const Offset place = offsets[row];
        const Offset length = offsets[row + 1] - place;
        for (Offset k = team.lane; k < length; k += team.size) {
          columns[place + k] = static_cast<Index>(own.columns[begin + k] - own.domain.first);
          sources[place + k] = begin + k;
        }
        for (Offset k = rows.begin(row) + team.lane; k < rows.end(row) - length; k += team.size) {
          const Offset source = k < begin ? k : k + length;
          outside[k - place] = {first_row + row, own.columns[source], source};
        }
      });
  coupled = download(context, outside, outside_array.size());
  return std::make_shared<const Pattern>(context, std::move(block).finish(shape.domain.locally_owned_size()),
                                         std::move(input));
}

}  // namespace

RankPattern split_rows(const Shape& shape, const GlobalCsr& rows) {
  const OwnStretches own{rows.graph(), rows.columns.data(), OwnedRange(shape.domain)};
  std::vector<GlobalEntry> coupled;
  const SharedPattern local =
      made_collectively(shape.range.communicator(), [&] { return cut_own_block(shape, own, coupled); });
  return {local, make_coupling(shape, coupled, own.rows.entries)};
}

}  // namespace kola::detail
