#include "graph/ordering.hpp"

namespace kola::detail {
namespace {

StagedOrder group_by_stage(const Context& context, const Array<Index>& stage_array) {
  const auto count = static_cast<Index>(stage_array.size());
  const Index* stages = stage_array.data();
  const Array<std::uint64_t> key_array(context, count);
  const Array<Offset> sorted_array(context, count);
  std::uint64_t* keys = key_array.data();
  Offset* sorted = sorted_array.data();
  const auto make_keys = KOLA_LAMBDA(Index node, Largest & most) {
    keys[node] = stages[node];
    sorted[node] = node;
    most.add(stages[node] + 1);
  };
  const auto stage_count =
      static_cast<Index>(reduce_to_host<Largest>(context, "kola::order::make_keys", count, make_keys).value);
  sort_by_key(context, keys, sorted, count, bits_for(stage_count));

  StagedOrder order{{context, stage_array.size()}, {context, stage_array.size()}, {}};
  const Array<Index> bound_array = zeros<Index>(context, static_cast<std::size_t>(stage_count) + 1);
  Index* nodes = order.nodes.data();
  Index* positions = order.positions.data();
  Index* bounds = bound_array.data();
  for_each(
      context, "kola::order::invert", count, KOLA_LAMBDA(Index position) {
        nodes[position] = sorted[position];
        positions[sorted[position]] = position;
        if (position + 1 == count || keys[position] != keys[position + 1]) bounds[keys[position] + 1] = position + 1;
      });
  order.schedule = Schedule(context, download(context, bounds, bound_array.size()));
  return order;
}

}  // namespace

StagedOrder order_by_colour(const Context& context, const Graph& graph) {
  return group_by_stage(context, colour(context, graph));
}

// A stage is one more than the latest among a node's earlier neighbours. Each depends on the last, so the host does it.
StagedOrder order_in_sequence(const Context& context, const Graph& graph, const std::vector<Index>& sequence) {
  const auto [offsets, columns] = to_host(context, graph);
  std::vector<Index> stages(graph.rows, -1);
  for (const Index node : sequence) {
    Index latest = -1;
    for (Offset k = offsets[node]; k < offsets[node + 1]; ++k) latest = std::max(latest, stages[columns[k]]);
    stages[node] = latest + 1;
  }
  return group_by_stage(context, upload(context, stages));
}

StagedOrder order_naturally(const Context& context, const Graph& graph) {
  const std::vector<Index> identity = identity_permutation(graph.rows);
  // The sliced layout takes the rows of a stage in any order, so it needs true stages.
  if (takes_gpu_paths || !runs_on_one_thread(context)) return order_in_sequence(context, graph, identity);
  return {upload(context, identity), upload(context, identity), Schedule::sequential(context, graph.rows)};
}

}  // namespace kola::detail
