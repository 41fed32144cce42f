// Coordinate bisection. On a structured mesh a plane is the best separator, which no local moves would find.
#include "graph/dissection/separators.hpp"

namespace kola::detail {

Separators add_plane_cuts(const PartGraph& part_graph, const Point* points, const Separators& first) {
  static constexpr int axes = 3;
  static constexpr int samples = 1024;
  const Context& context = part_graph.context();
  const WeightedGraph graph = part_graph.view();
  const Index parts = part_graph.part_count();
  Separators separators(part_graph, 1 + axes);
  copy_bytes(context, separators.sides.data(), first.sides.data(), graph.rows * sizeof(Side));
  copy_bytes(context, separators.splits.data(), first.splits.data(), parts * sizeof(Split));
  Side* sides = separators.sides.data() + graph.rows;
  Split* splits = separators.splits.data() + parts;

  const Array<double> centre_array(context, std::size_t{axes} * parts);
  double* centres = centre_array.data();
  for_each_team(
      context, "kola::Dissection::find_centroids", axes * parts, most_lanes, KOLA_LAMBDA(const Team& team, Index item) {
        const Index part = item % parts;
        const Index count = smaller(graph.size_of(part), Index{samples});
        double sum = 0;
        for (std::int64_t i = team.lane; i < count; i += team.size)
          sum += points[graph.leading_rows[graph.bounds[part] + i * graph.size_of(part) / count]]
                     .coordinates[item / parts];
        sum = team.sum(sum);
        if (team.lane != 0) return;
        centres[item] = sum / static_cast<double>(count);
        splits[item] = {};
      });
  for_each(
      context, "kola::Dissection::cut_by_planes", Offset{axes} * graph.rows, KOLA_LAMBDA(Offset item) {
        const auto node = static_cast<Index>(item % graph.rows);
        const auto axis = static_cast<int>(item / graph.rows);
        const Index part = axis * parts + graph.parts[node];
        const auto is_below = [&](Index other) {
          return points[graph.leading_rows[other]].coordinates[axis] < centres[part];
        };
        Side side = is_below(node) ? first_half : second_half;
        for (Offset k = graph.begin(node); k < graph.end(node) && side == second_half; ++k)
          if (is_below(graph.columns[k])) side = in_separator;
        sides[item] = side;
        Kokkos::atomic_add(splits[part].weights + side, graph.weights[node]);
      });
  return separators;
}

}  // namespace kola::detail
