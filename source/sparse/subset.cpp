#include "sparse/subset.hpp"

#include "base/messages.hpp"
#include "device/launch.hpp"

namespace kola::detail {
namespace {

Array<Index> marked_rows(const Context& context, Index count, const std::uint8_t* marks, std::uint8_t wanted) {
  const Array<Offset> counts(context, static_cast<std::size_t>(count) + 1);
  Offset* before = counts.data();
  for_each(
      context, "kola::Subset::count_rows", count,
      KOLA_LAMBDA(Index row) { before[row] = marks[row] == wanted ? 1 : 0; });
  Array<Index> result(context, counts_to_offsets(context, before, count));
  Index* rows = result.data();
  for_each(
      context, "kola::Subset::list_rows", count, KOLA_LAMBDA(Index row) {
        if (marks[row] == wanted) rows[before[row]] = row;
      });
  return result;
}

void invert_picks(const Subset& subset) {
  const Context& context = subset.partition.context();
  const Index* picks = subset.picks.data();
  Index* places = subset.places.data();
  fill<Index>(context, places, static_cast<Offset>(subset.places.size()), -1);
  for_each(
      context, "kola::Subset::invert", static_cast<Offset>(subset.picks.size()),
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

Subset Subset::all(const Partition& whole) {
  const auto marks = made_collectively(
      whole.communicator(), [&] { return zeros<std::uint8_t>(whole.context(), whole.locally_owned_size()); });
  return marked(whole, marks.data(), 0);
}

Subset Subset::marked(const Partition& whole, const std::uint8_t* marks, std::uint8_t wanted) {
  return of(whole, made_collectively(whole.communicator(), [&] {
              return marked_rows(whole.context(), whole.locally_owned_size(), marks, wanted);
            }));
}

}  // namespace kola::detail
