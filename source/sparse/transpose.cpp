// A rank first fetches the rows that reach into its columns, and then transposes on its own.
#include "base/instantiate.hpp"
#include "sparse/block_matrix.hpp"
#include "sparse/input/coordinates.hpp"

namespace kola::detail {
namespace {

/// The rows of other ranks that have an entry in a column of this one, ascending. Collective.
std::vector<GlobalIndex> rows_that_reach_here(const BlockPattern& matrix) {
  const Context& context = matrix.context();
  if (matrix.ranks().size() == 1) return {};
  const Graph graph = matrix.graph;
  const Index owned = matrix.owned_columns();
  Mail<GlobalIndex> letters;
  collectively(matrix.ranks(), [&] {
    const Array<Offset> count_array(context, static_cast<std::size_t>(graph.rows) + 1);
    Offset* before = count_array.data();
    for_each(
        context, "kola::AMG::count_ghost_entries", graph.rows, KOLA_LAMBDA(Index row) {
          before[row] = graph.end(row) - first_at_least(graph.columns, graph.begin(row), graph.end(row), owned);
        });
    const Array<Index> pair_array(context,
                                  2 * static_cast<std::size_t>(counts_to_offsets(context, before, graph.rows)));
    Index* pairs = pair_array.data();
    for_each(
        context, "kola::AMG::list_ghost_entries", graph.rows, KOLA_LAMBDA(Index row) {
          for (Offset i = before[row]; i < before[row + 1]; ++i) {
            pairs[2 * i] = row;
            pairs[2 * i + 1] = graph.columns[graph.end(row) - 1 - (i - before[row])] - owned;
          }
        });
    const std::vector<Index> listed = download(context, pairs, pair_array.size());
    for (std::size_t i = 0; i < listed.size(); i += 2) {
      std::vector<GlobalIndex>& letter = letters[matrix.domain.owner(matrix.ghosts[listed[i + 1]])];
      const GlobalIndex row = matrix.range.first_owned() + listed[i];
      if (letter.empty() || letter.back() != row) letter.push_back(row);
    }
  });
  std::vector<GlobalIndex> rows;
  for (const auto& [rank, letter] : deliver(matrix.ranks(), letters))
    rows.insert(rows.end(), letter.begin(), letter.end());
  return rows;
}

/// Leaves out the columns of `matrix` that other ranks own.
void transpose_pattern(BlockPattern& adjoint, const BlockPattern& matrix) {
  const Context& context = matrix.context();
  const Graph graph = matrix.graph;
  const Index owned = matrix.owned_columns();
  adjoint.offsets = Array<Offset>(context, static_cast<std::size_t>(owned) + 1);
  adjoint.columns = Array<Index>(context, graph.entries);
  const Array<Index> key_array(context, graph.entries);
  Index* keys = key_array.data();
  Index* rows = adjoint.columns.data();
  for_each_team(
      context, "kola::AMG::list_entries", graph.rows, lanes_for(matrix.mean_length() / 2),
      KOLA_LAMBDA(const Team& team, Index row) {
        for (Offset k = graph.begin(row) + team.lane; k < graph.end(row); k += team.size) {
          keys[k] = smaller(graph.columns[k], owned);
          rows[k] = row;
        }
      });
  group_by_key(context, keys, rows, graph.entries, owned, adjoint.offsets.data());
  adjoint.graph = {owned, download(context, adjoint.offsets.data() + owned), adjoint.offsets.data(), rows};
}

template <bool is_scalar, class Value>
void transpose_values(const BlockMatrix<Value>& adjoint, const BlockRows<Value>& from) {
  const BlockRows<Value> to = adjoint.rows();
  for_each_team(
      adjoint.context(), "kola::AMG::transpose", to.rows, lanes_for(adjoint.mean_length() / 2),
      KOLA_LAMBDA(const Team& team, Index node) {
        for (Offset k = team.lane; k < to.length(node); k += team.size) {
          const Index source = to.columns[to.begin(node) + k];
          Offset place = 0;
          while (from.columns[from.begin(source) + place] != node) ++place;
          if (is_scalar) {
            to.values[to.begin(node) + k] = conjugate(from.values[from.begin(source) + place]);
          } else {
            for (int b = 0; b < to.width; ++b)
              for (int a = 0; a < to.height; ++a)
                to.row(node, a)[k * to.width + b] = conjugate(from.row(source, b)[place * from.width + a]);
          }
        }
      });
}

}  // namespace

template <class Value>
void transpose(BlockMatrix<Value>& adjoint, const BlockMatrix<Value>& matrix) {
  if (!adjoint.is_counted()) {
    adjoint.range = matrix.domain;
    adjoint.domain = matrix.range;
    adjoint.ghosts = rows_that_reach_here(matrix);
    adjoint.height = matrix.width;
    adjoint.width = matrix.height;
  }
  const GhostedRows<Value> all(matrix, adjoint);
  collectively(matrix.ranks(), [&] {
    if (!adjoint.is_counted()) transpose_pattern(adjoint, *all);
    adjoint.allocate_entries();
    with_flag(matrix.height * matrix.width == 1,
              [&](auto is_scalar) { transpose_values<decltype(is_scalar)::value>(adjoint, all->rows()); });
  });
}

#define KOLA_MAKE(Value) template void transpose(BlockMatrix<Value>&, const BlockMatrix<Value>&);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
