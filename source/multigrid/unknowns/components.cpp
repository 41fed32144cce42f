// A row annihilates the constant of each component, and only its own component holds its diagonal. So where a node
// lacks some components, as on a roller, the entries towards whole nodes tell which it has: their sum over the row's
// own component opposes the diagonal, and the other sums are small.
#include <kola/algebra/matrix_options.hpp>

#include "base/instantiate.hpp"
#include "multigrid/unknowns/nodes.hpp"
#include "parallel/reductions.hpp"
#include "sparse/all_columns.hpp"

namespace kola::detail {
namespace {

constexpr Index unknown_component = -1;

/// A place with more rows is one node if they are coupled, as a shell's are. Otherwise several nodes coincide there.
void rank_whole_places(const BlockPattern& matrix, const Aggregates& places, int size, Index* components) {
  const Graph graph = matrix.graph;
  const Offset* offsets = places.offsets.data();
  const Index* all_members = places.members.data();
  for_each(
      matrix.context(), "kola::AMG::rank_rows", places.count, KOLA_LAMBDA(Index place) {
        const Index* members = all_members + offsets[place];
        const auto count = static_cast<int>(offsets[place + 1] - offsets[place]);
        const bool is_one_node =
            count == size || (count <= largest_block && graph.find(members[0], members[count - 1]) >= 0);
        const bool take_turns = count >= size && members[size - 1] == members[0] + size - 1;
        for (int a = 0; a < count; ++a)
          components[members[a]] = count < size  ? unknown_component
                                   : is_one_node ? a
                                   : take_turns  ? a % size
                                                 : a * size / count;
      });
}

template <class Scalar>
struct CompletePlace {
  BlockRows<Scalar> rows;
  const Offset* offsets;
  const Index* members;
  const Index* known;
  int size;
  Index* components;

  KOLA_DEVICE double fit(Index row, int component) const {
    Wide<Scalar> sum = 0;
    Wide<Scalar> diagonal = 1;
    rows.for_each_entry(row, [&](const Scalar& value, Index column) {
      if (known[column] == component) sum += widen(value);
      if (column == row) diagonal = widen(value);
    });
    return -real_part(sum / diagonal);
  }

  /// Tries each set of components, in their order.
  KOLA_DEVICE void operator()(Index place) const {
    const Index* own = members + offsets[place];
    const auto count = static_cast<int>(offsets[place + 1] - offsets[place]);
    for (int a = 0; a < count; ++a) components[own[a]] = count < size ? a : known[own[a]];
    double best = 0;
    for (unsigned set = 0; count < size && set < 1U << size; ++set) {
      if (count_bits(set) != count) continue;
      double sum = 0;
      for (int c = 0, a = 0; c < size; ++c) sum += (set >> c & 1) != 0 ? fit(own[a++], c) : 0;
      if (!(sum > best)) continue;
      best = sum;
      for (int c = 0, a = 0; c < size; ++c)
        if ((set >> c & 1) != 0) components[own[a++]] = c;
    }
  }
};

}  // namespace

template <class Scalar>
Array<Index> infer_components(const BlockMatrix<Scalar>& matrix, const Aggregates& places, int size) {
  const Array<Index> known = for_all_columns<Index>(matrix, 1);
  rank_whole_places(matrix, places, size, known.data());
  update_ghosts(matrix, known.data(), 1);
  Array<Index> components = for_all_columns<Index>(matrix, 1);
  for_each(matrix.context(), "kola::AMG::complete_places", places.count,
           CompletePlace<Scalar>{matrix.rows(), places.offsets.data(), places.members.data(), known.data(), size,
                                 components.data()});
  return components;
}

template <class Scalar>
ComponentEvidence weigh_components(const BlockMatrix<Scalar>& matrix, const Index* own_components, int size) {
  static constexpr double vanishing_share = 0.05;
  static constexpr double over_chance = 1.3;
  const Array<Index> component_array = with_ghost_values(matrix, own_components);
  const Index* components = component_array.data();
  const BlockRows<Scalar> rows = matrix.rows();
  using Counts = Sums<int, 3>;
  const auto look = KOLA_LAMBDA(Index sample, Counts & counts) {
    const auto row = static_cast<Index>(scramble(sample) % rows.rows);
    Wide<Scalar> sum = 0;
    double like = 0;
    double all = 0;
    rows.for_each_entry(row, [&](const Scalar& value, Index column) {
      const bool is_like = components[column] == components[row];
      if (is_like) sum += widen(value);
      if (is_like && column != row) like += magnitude(value);
      if (column != row) all += magnitude(value);
    });
    counts[0] += all > 0 ? 1 : 0;
    counts[1] += magnitude(sum) < vanishing_share * like ? 1 : 0;
    counts[2] += size * like > over_chance * all ? 1 : 0;
  };
  const auto counts =
      reduce_over_ranks<Counts>(matrix.context(), "kola::AMG::weigh_components", smaller(rows.rows, 512), look);
  return {2 * counts[1] > counts[0], 2 * counts[2] > counts[0]};
}

#define KOLA_MAKE(Scalar)                                                                     \
  template Array<Index> infer_components(const BlockMatrix<Scalar>&, const Aggregates&, int); \
  template ComponentEvidence weigh_components(const BlockMatrix<Scalar>&, const Index*, int);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
