// Improves a separator by moving a subset Z of it into one half. The neighbours N(Z) in the other half then join the
// separator, which gains w(Z) − w(N(Z)). Moves to one side never conflict, so all of Z can go at once.
//
// The best Z follows from a maximum flow in the bipartite graph between the separator and its frontier in the other
// half (Ashcraft and Liu, SIMAX 19, 1998). Sinkhorn's iteration approximates that flow with sparse products: each
// frontier node shares its weight among its neighbours in the separator, in proportion to their bids, and each of those
// divides its bid by its load, the weight received over its own. Z is where the load stays below 1.
#include "graph/dissection/separators.hpp"

namespace kola::detail {
namespace {

/// An item is a node in one trial. They are numbered as Separators::sides is.
struct Trials {
  WeightedGraph graph;
  Index parts;
  Side* sides;
  Split* splits;
  float* bids;    ///< Zero outside the separator.
  float* shares;  ///< A frontier node's weight over the bids for it. Zero elsewhere.
  float* loads;

  KOLA_DEVICE Index node_of(Offset item) const { return static_cast<Index>(item % graph.rows); }
  KOLA_DEVICE Offset part_of(Offset item) const { return item / graph.rows * parts + graph.parts[node_of(item)]; }
  KOLA_DEVICE float weight_of(Offset item) const { return static_cast<float>(graph.weights[node_of(item)]); }

  template <class Visit>
  KOLA_DEVICE void for_each_neighbour(const Team& team, Offset item, const Visit& visit) const {
    const Index node = node_of(item);
    for (Offset k = graph.begin(node) + team.lane; k < graph.end(node); k += team.size)
      visit(item - node + graph.columns[k]);
  }

  KOLA_DEVICE float sum_around(const Team& team, Offset item, const float* terms) const {
    float sum = 0;
    for_each_neighbour(team, item, [&](Offset other) { sum += terms[other]; });
    return team.sum(sum);
  }

  KOLA_DEVICE void move(Offset item, Side to) const {
    Split& split = splits[part_of(item)];
    Kokkos::atomic_add(split.weights + sides[item], -graph.weights[node_of(item)]);
    Kokkos::atomic_add(split.weights + to, graph.weights[node_of(item)]);
    sides[item] = to;
  }
};

/// The items that a step works on, in any order.
struct Band {
  Offset separator_size = 0;
  Offset frontier_size = 0;
  Offset* separator = nullptr;
  Offset* frontier = nullptr;
};

/// `band` lies on the device, and has empty lists. Waits for the context.
Band find_band(const Context& context, const Trials& trials, Offset items, Side from, Band* band) {
  for_each_team(
      context, "kola::Dissection::find_band", items, lanes_for_edges(trials.graph),
      KOLA_LAMBDA(const Team& team, Offset item) {
        if (trials.sides[item] != in_separator) return;
        if (team.lane == 0) band->separator[Kokkos::atomic_fetch_add(&band->separator_size, Offset{1})] = item;
        trials.for_each_neighbour(team, item, [&](Offset other) {
          if (trials.sides[other] == from && Kokkos::atomic_exchange(trials.shares + other, 1.0F) == 0)
            band->frontier[Kokkos::atomic_fetch_add(&band->frontier_size, Offset{1})] = other;
        });
      });
  return download(context, band);
}

/// Each update is overrelaxed by 3/2, as the plain iteration spreads along a separator no faster than diffusion.
void find_loads(const Context& context, const Trials& trials, const Band& band, int iterations) {
  const int lanes = lanes_for_edges(trials.graph);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    for_each_team(
        context, "kola::Dissection::share_weights", band.frontier_size, lanes, KOLA_LAMBDA(const Team& team, Offset i) {
          const Offset item = band.frontier[i];
          const float share = trials.weight_of(item) / trials.sum_around(team, item, trials.bids);
          if (team.lane == 0)
            trials.shares[item] = iteration == 0 ? share : share * std::sqrt(share / trials.shares[item]);
        });
    for_each_team(
        context, "kola::Dissection::adjust_bids", band.separator_size, lanes, KOLA_LAMBDA(const Team& team, Offset i) {
          const Offset item = band.separator[i];
          const float shares = trials.sum_around(team, item, trials.shares);
          if (team.lane != 0) return;
          const float load = trials.loads[item] = trials.bids[item] * shares / trials.weight_of(item);
          if (load > 0) trials.bids[item] /= load * std::sqrt(load);
        });
  }
}

/// The load up to which a move lowers Split::cost, to first order.
KOKKOS_INLINE_FUNCTION float break_even(const Split& split, Side to, Side from) {
  const auto separator = static_cast<float>(split.weights[in_separator]);
  const auto pull = [&](Side side) { return 1 + separator / (static_cast<float>(split.weights[side]) + 1); };
  return larger(0.5F, smaller(pull(to) / pull(from), 1.5F));
}

void move_separators(const Context& context, const Trials& trials, const Band& band, const Split* before, Side to,
                     Side from) {
  constexpr float tolerance = 1.01F;  // so that a flat separator can drift out of a local minimum
  for_each(
      context, "kola::Dissection::leave_separator", band.separator_size, KOLA_LAMBDA(Offset i) {
        const Offset item = band.separator[i];
        if (trials.loads[item] < tolerance * break_even(before[trials.part_of(item)], to, from)) trials.move(item, to);
      });
  for_each_team(
      context, "kola::Dissection::join_separator", band.frontier_size, lanes_for_edges(trials.graph),
      KOLA_LAMBDA(const Team& team, Offset i) {
        bool is_pulled = false;
        trials.for_each_neighbour(team, band.frontier[i],
                                  [&](Offset other) { is_pulled |= trials.sides[other] == to; });
        if (team.tally(is_pulled).total > 0 && team.lane == 0) trials.move(band.frontier[i], in_separator);
      });
}

}  // namespace

void refine(const PartGraph& graph, Separators& best, const RefinementEffort& effort) {
  const Context& context = graph.context();
  const auto items = static_cast<Offset>(best.sides.size());
  const auto part_items = static_cast<Offset>(best.splits.size());
  const Separators current(graph, best.trials);
  const Array<float> bids(context, items), shares(context, items), loads(context, items);
  const Trials trials{graph.view(), graph.part_count(), current.sides.data(), current.splits.data(),
                      bids.data(),  shares.data(),      loads.data()};
  const Array<Offset> separator(context, items), frontier(context, items);
  const Band empty{0, 0, separator.data(), frontier.data()};
  const Array<Band> band_array(context, 1);
  const Array<Split> before_array(context, part_items);
  Band* band = band_array.data();
  Split* before = before_array.data();
  Side* best_sides = best.sides.data();
  Split* best_splits = best.splits.data();
  copy_bytes(context, trials.sides, best_sides, items * sizeof(Side));
  copy_bytes(context, trials.splits, best_splits, part_items * sizeof(Split));

  const auto keep_sides_and_start_bids = KOLA_LAMBDA(Offset item) {
    const Offset part = trials.part_of(item);
    if (trials.splits[part].cost() <= best_splits[part].cost()) best_sides[item] = trials.sides[item];
    trials.bids[item] = trials.sides[item] == in_separator ? trials.weight_of(item) : 0;
    trials.shares[item] = 0;
  };
  const auto keep_splits = KOLA_LAMBDA(Offset part) {
    before[part] = trials.splits[part];
    if (before[part].cost() <= best_splits[part].cost()) best_splits[part] = before[part];
    if (part == 0) *band = empty;
  };
  for (int step = 0;; ++step) {
    for_each(context, "kola::Dissection::keep_best_sides", items, keep_sides_and_start_bids);
    for_each(context, "kola::Dissection::keep_best_splits", part_items, keep_splits);
    if (step == effort.steps) return;
    const Side to = step % 2 == 0 ? first_half : second_half;
    const Side from = step % 2 == 0 ? second_half : first_half;
    const Band found = find_band(context, trials, items, from, band);
    find_loads(context, trials, found, effort.iterations);
    move_separators(context, trials, found, before, to, from);
  }
}

}  // namespace kola::detail
