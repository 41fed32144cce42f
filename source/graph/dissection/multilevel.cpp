// Multilevel bisection (Hendrickson and Leland, 1995): contract the graph until its parts are small, grow separators
// there, and refine them on each finer graph. Several trials go side by side while the graphs are small.
#include <deque>

#include "graph/dissection/separators.hpp"

namespace kola::detail {
namespace {

struct Effort {
  int trials;    ///< On the coarsest graph.
  double width;  ///< How many nodes all trials may have together, over those of the finest graph.
  RefinementEffort refinement;
};

/// The first separators cause most of the operations, and their bands are small. These were chosen by what
/// kola_direct_costs prints for the zoo and for grids.
constexpr Index most_top_parts = 64;
constexpr Effort at_the_top{32, 2, {8, 8}};
constexpr Effort further_down{8, 1, {4, 3}};
constexpr RefinementEffort for_planes{2, 3};

bool has_only_small_parts(const PartGraph& part_graph) {
  const WeightedGraph graph = part_graph.view();
  const auto look = KOLA_LAMBDA(Index part, Flags & large) {
    if (graph.size_of(part) > small_part) large.bits = 1;
  };
  return reduce_to_host<Flags>(part_graph.context(), "kola::Dissection::find_large", part_graph.part_count(), look)
             .bits == 0;
}

/// The best `trials` separators of each part, on the `finer` graph whose nodes lie in these coarse ones.
Separators project(const Separators& coarse, const PartGraph& finer, const Index* coarse_nodes, int trials) {
  const Context& context = finer.context();
  const Index parts = finer.part_count();
  const int candidates = coarse.trials;
  Separators fine(finer, trials);
  const Array<int> choice_array(context, fine.splits.size());
  int* choices = choice_array.data();
  const Split* coarse_splits = coarse.splits.data();
  Split* splits = fine.splits.data();
  for_each(
      context, "kola::Dissection::rank_trials", Offset{parts} * candidates, KOLA_LAMBDA(Offset item) {
        const Offset part = item % parts;
        const auto trial = static_cast<int>(item / parts);
        const float own = coarse_splits[item].cost();
        Offset rank = 0;
        for (int other = 0; other < candidates; ++other) {
          const float cost = coarse_splits[other * parts + part].cost();
          rank += cost < own || (cost == own && other < trial) ? 1 : 0;
        }
        if (rank >= trials) return;
        choices[rank * parts + part] = trial;
        splits[rank * parts + part] = coarse_splits[item];
      });

  const WeightedGraph graph = finer.view();
  const auto coarse_count = static_cast<Offset>(coarse.sides.size() / candidates);
  const Side* coarse_sides = coarse.sides.data();
  Side* sides = fine.sides.data();
  for_each(
      context, "kola::Dissection::project", Offset{graph.rows} * trials, KOLA_LAMBDA(Offset item) {
        const Offset node = item % graph.rows;
        const int trial = choices[item / graph.rows * parts + graph.parts[node]];
        sides[item] = coarse_sides[trial * coarse_count + (coarse_nodes != nullptr ? coarse_nodes[node] : node)];
      });
  return fine;
}

}  // namespace

Separators find_separators(const PartGraph& finest, const Point* points) {
  std::deque<PartGraph> coarser;
  std::deque<Array<Index>> coarse_nodes;
  const auto graph = [&]() -> const PartGraph& { return coarser.empty() ? finest : coarser.back(); };
  while (!has_only_small_parts(graph())) {
    Clusters clusters = match_heavy_edges(graph());
    coarser.push_back(contract(finest.context(), graph().view(), clusters));
    coarse_nodes.push_back(std::move(clusters.of_nodes));
  }

  const Effort effort = finest.part_count() <= most_top_parts ? at_the_top : further_down;
  Separators separators = grow_separators(graph(), effort.trials);
  while (!coarser.empty()) {
    coarser.pop_back();
    const auto trials =
        static_cast<int>(smaller<double>(effort.width * finest.nodes() / graph().nodes(), separators.trials));
    separators = project(separators, graph(), coarse_nodes[coarser.size()].data(), trials);
    refine(graph(), separators, effort.refinement);
  }
  separators = project(separators, finest, nullptr, 1);
  if (points == nullptr) return separators;
  separators = add_plane_cuts(finest, points, separators);
  refine(finest, separators, for_planes);
  return project(separators, finest, nullptr, 1);
}

}  // namespace kola::detail
