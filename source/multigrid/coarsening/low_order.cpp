// The low-order nodes are those where the modes are not zero. Modes that know nothing of the basis are not annihilated,
// and the matrix must then tell.
#include "multigrid/coarsening/low_order.hpp"

#include "base/instantiate.hpp"
#include "multigrid/coarsening/vertices.hpp"
#include "parallel/reductions.hpp"
#include "sparse/all_columns.hpp"
#include "sparse/subset.hpp"

namespace kola::detail {
namespace {

template <class Value>
struct NodeModes {
  BlockRows<Value> rows;
  const Wide<Value>* modes;
  int count;

  KOLA_DEVICE const Wide<Value>* of(Index node) const {
    return modes + static_cast<std::size_t>(node) * rows.height * count;
  }

  KOLA_DEVICE bool are_zero(Index node) const {
    for (int i = 0; i < rows.height * count; ++i)
      if (of(node)[i] != Wide<Value>(0)) return false;
    return true;
  }

  /// Whether the node's first row annihilates the first mode, to a hundredth of its terms. It must have no ghosts.
  KOLA_DEVICE bool are_annihilated(Index node) const {
    Wide<Value> sum = 0;
    double size = 0;
    for (Offset k = 0; k < rows.length(node) * rows.height; ++k) {
      const Wide<Value> term =
          widen(rows.row(node, 0)[k]) * of(rows.columns[rows.begin(node) + k / rows.height])[k % rows.height * count];
      sum += term;
      size += magnitude(term);
    }
    return magnitude(sum) <= 0.01 * size;
  }
};

/// Of a sample of nodes.
struct ModeSurvey {
  bool are_zero;         ///< At most of them.
  bool are_annihilated;  ///< At nearly all: some scalings of the bubbles let three rows in four annihilate ones.
};

template <class Value>
ModeSurvey survey_modes(const Context& context, const NodeModes<Value>& modes) {
  using Counts = Sums<int, 3>;
  const Graph graph = modes.rows;
  const auto look = KOLA_LAMBDA(Index sample, Counts & counts) {
    const auto node = static_cast<Index>(scramble(sample) % graph.rows);
    if (graph.length(node) > 1 && graph.columns[graph.end(node) - 1] < graph.rows)
      counts.join({{1, modes.are_zero(node) ? 1 : 0, modes.are_annihilated(node) ? 1 : 0}});
  };
  const auto counts = reduce_over_ranks<Counts>(context, "kola::AMG::survey_modes", smaller(graph.rows, 256), look);
  return {2 * counts[1] > counts[0], 10 * counts[2] >= 9 * counts[0]};
}

template <class Value>
class LowOrderTransfer final : public Transfer<Value> {
 public:
  LowOrderTransfer(const BlockPattern& matrix, Subset nodes, const Modes<Wide<Value>>& modes)
      : Transfer<Value>(matrix.context()), nodes_(std::move(nodes)) {
    this->coarse_nodes = nodes_.partition;
    this->coarse_modes = {{}, modes.count, modes.node_size, modes.translations};
    collectively(matrix.ranks(), [&] { pick_modes(modes.values.data(), matrix.height * modes.count); });
  }

  void interpolate(BlockMatrix<Value>& interpolation, const BlockMatrix<Value>& matrix,
                   const Spectrum<Value>& /*spectrum*/) override {
    const int size = matrix.height;
    collectively(matrix.ranks(), [&] {
      if (interpolation.is_counted()) return interpolation.allocate_entries();
      interpolation.range = matrix.range;
      interpolation.domain = this->coarse_nodes;
      interpolation.height = interpolation.width = size;
      make_injection(interpolation, nodes_.places.data(), -1);
    });
    Value* values = interpolation.values.data();
    for_each(
        matrix.context(), "kola::AMG::inject_vertices", static_cast<Offset>(interpolation.values.size()),
        KOLA_LAMBDA(Offset k) { values[k] = k % size == k / size % size ? 1 : 0; });
  }

  std::size_t bytes() const override {
    return (nodes_.picks.size() + nodes_.places.size()) * sizeof(Index) +
           this->coarse_modes.values.size() * sizeof(Wide<Value>);
  }

  void pick_modes(const Wide<Value>* modes, int width) {
    const Context& context = nodes_.partition.context();
    this->coarse_modes.values = Array<Wide<Value>>(context, nodes_.picks.size() * width);
    Wide<Value>* picked = this->coarse_modes.values.data();
    const Index* picks = nodes_.picks.data();
    for_each(
        context, "kola::AMG::pick_modes", static_cast<Offset>(this->coarse_modes.values.size()),
        KOLA_LAMBDA(Offset k) { picked[k] = modes[static_cast<std::size_t>(picks[k / width]) * width + k % width]; });
  }

 private:
  Subset nodes_;
};

}  // namespace

template <class Value>
OwnedTransfer<Value> find_low_order_space(const BlockMatrix<Value>& matrix, const Modes<Wide<Value>>& modes) {
  const NodeModes<Value> of_nodes{matrix.rows(), modes.values.data(), modes.count};
  const ModeSurvey survey = survey_modes(matrix.context(), of_nodes);
  if (!survey.are_zero && (survey.are_annihilated || !has_hierarchical_basis(matrix))) return nullptr;
  const Array<std::uint8_t> mark_array = for_all_columns<std::uint8_t>(matrix, 1);
  std::uint8_t* marks = mark_array.data();
  for_each(
      matrix.context(), "kola::AMG::mark_modes", matrix.graph.rows,
      KOLA_LAMBDA(Index node) { marks[node] = of_nodes.are_zero(node) ? 0 : 1; });
  if (!survey.are_zero) mark_vertices(matrix, marks);
  Subset nodes = Subset::marked(matrix.range, marks, 1);
  if (nodes.partition.size() == 0) return nullptr;
  return std::make_unique<LowOrderTransfer<Value>>(matrix, std::move(nodes), modes);
}

#define KOLA_MAKE(Value) \
  template OwnedTransfer<Value> find_low_order_space(const BlockMatrix<Value>&, const Modes<Wide<Value>>&);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
