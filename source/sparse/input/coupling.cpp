#include "sparse/input/coupling.hpp"

#include "sparse/input/coordinates.hpp"

namespace kola::detail {

std::shared_ptr<const CouplingPattern> make_coupling(const Shape& shape, const std::vector<GlobalEntry>& entries,
                                                     Offset given, const Mail<Offset>& picks,
                                                     const Mail<Offset>& places) {
  const Context& context = shape.range.context();
  const GlobalIndex first = shape.range.first_owned();
  std::vector<Index> rows;
  std::vector<GlobalIndex> ghosts;
  const SharedPattern block = made_collectively(context.communicator(), [&] {
    for (const GlobalEntry& entry : entries) {
      if (rows.empty() || rows.back() != entry.row - first) rows.push_back(static_cast<Index>(entry.row - first));
      ghosts.push_back(entry.column);
    }
    sort_and_merge(rows);
    sort_and_merge(ghosts);
    HostCoordinates outside;
    for (const GlobalEntry& entry : entries)
      outside.add(place_in(rows, entry.row - first), place_in(ghosts, entry.column), entry.source);
    return CoordinateArrays(context, 0, outside)
        .tidy(static_cast<Index>(rows.size()), static_cast<Index>(ghosts.size()), given);
  });
  return std::make_shared<const CouplingPattern>(CouplingPattern{
      rows, upload(context, rows), shape.domain.with_ghosts(ghosts), block, Route(context, picks, places)});
}

}  // namespace kola::detail
