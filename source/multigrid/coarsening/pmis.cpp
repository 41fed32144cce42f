// PMIS (De Sterck, Yang and Heys, SIMAX 27, 2006). An undecided point holds a positive weight: how many depend on it,
// and then a hash. Those that outweigh all undecided neighbours become coarse, and whoever depends on them fine.
#include "multigrid/coarsening/pmis.hpp"

#include "parallel/reductions.hpp"
#include "sparse/all_columns.hpp"

namespace kola::detail {
namespace {

/// One number for each column of a matrix, and the two ways to share them among ranks.
class PointExchange {
 public:
  explicit PointExchange(const BlockPattern& matrix) : context_(matrix.context()), owned_(matrix.owned_columns()) {
    if (const Route* halo = matrix.halo()) exchange_.emplace(*halo);
  }

  void update_ghosts(Index* numbers) {
    if (exchange_) exchange_->forward(numbers, numbers + owned_);
  }

  void add_to_owners(Index* numbers) {
    if (exchange_) exchange_->add_back(numbers + owned_, numbers);
  }

 private:
  Context context_;
  Index owned_;
  std::optional<Exchange<Index>> exchange_;
};

}  // namespace

Array<Index> choose_coarse_points(const BlockPattern& matrix, const Graph& strong) {
  const Context& context = matrix.context();
  PointExchange exchange(matrix);
  Array<Index> result = for_all_columns<Index>(matrix, 1);
  const Array<Index> tally_array = for_all_columns<Index>(matrix, 1);
  Index* states = result.data();
  Index* tallies = tally_array.data();
  const GlobalIndex first = matrix.range.first_owned();

  fill(context, tallies, matrix.all_columns(), 0);
  for_each(
      context, "kola::AMG::count_dependants", strong.entries,
      KOLA_LAMBDA(Offset k) { Kokkos::atomic_add(tallies + strong.columns[k], 1); });
  exchange.add_to_owners(tallies);
  for_each(
      context, "kola::AMG::weigh_points", strong.rows, KOLA_LAMBDA(Index point) {
        const bool may_be_coarse = tallies[point] > 0 && strong.length(point) > 0;
        const auto hash = static_cast<Index>(scramble(first + point) >> 40);
        states[point] = may_be_coarse ? smaller(tallies[point], 127) << 24 | hash : fine_point;
      });

  Index* defeats = tallies;
  const auto compete = KOLA_LAMBDA(Index point) {
    const Index own = states[point];
    for (Offset k = strong.begin(point); own > 0 && k < strong.end(point); ++k) {
      const Index rival = states[strong.columns[k]];
      if (rival > 0 && rival != own) defeats[rival < own ? strong.columns[k] : point] = 1;
    }
  };
  const auto promote = KOLA_LAMBDA(Index point) {
    if (states[point] > 0 && defeats[point] == 0) states[point] = coarse_point;
  };
  const auto follow_coarse = KOLA_LAMBDA(Index point, Flags & undecided) {
    if (states[point] <= 0) return;
    bool is_served = false;
    for (Offset k = strong.begin(point); k < strong.end(point); ++k)
      is_served |= states[strong.columns[k]] == coarse_point;
    if (is_served) states[point] = fine_point;
    undecided.bits |= is_served ? 0 : 1;
  };
  do {
    fill(context, defeats, matrix.all_columns(), 0);
    exchange.update_ghosts(states);
    for_each(context, "kola::AMG::compete", strong.rows, compete);
    exchange.add_to_owners(defeats);
    for_each(context, "kola::AMG::promote", strong.rows, promote);
    exchange.update_ghosts(states);
  } while (reduce_over_ranks<Flags>(context, "kola::AMG::follow_coarse", strong.rows, follow_coarse).bits != 0);
  exchange.update_ghosts(states);
  context.fence();  // before the message buffers go
  return result;
}

}  // namespace kola::detail
