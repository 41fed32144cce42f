// A rank first fetches the rows that reach into its columns, and then transposes on its own.
#include "sparse/transpose.hpp"

#include "base/instantiate.hpp"
#include "sparse/ghost_rows.hpp"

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
        context, "kola::Transpose::count_ghost_entries", graph.rows,
        KOLA_LAMBDA(Index row) { before[row] = graph.end(row) - graph.first_from(row, owned); });
    const Array<Index> pair_array(context,
                                  2 * static_cast<std::size_t>(counts_to_offsets(context, before, graph.rows)));
    Index* pairs = pair_array.data();
    for_each(
        context, "kola::Transpose::list_ghost_entries", graph.rows, KOLA_LAMBDA(Index row) {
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
void transpose_pattern(BlockPattern& result, const BlockPattern& matrix) {
  const Context& context = matrix.context();
  const Graph graph = matrix.graph;
  const Index owned = matrix.owned_columns();
  result.offsets = Array<Offset>(context, static_cast<std::size_t>(owned) + 1);
  result.columns = Array<Index>(context, graph.entries);
  const Array<Index> key_array(context, graph.entries);
  Index* keys = key_array.data();
  Index* rows = result.columns.data();
  for_each_team(
      context, "kola::Transpose::list_entries", graph.rows, lanes_for(matrix.mean_length() / 2),
      KOLA_LAMBDA(const Team& team, Index row) {
        for (Offset k = graph.begin(row) + team.lane; k < graph.end(row); k += team.size) {
          keys[k] = smaller(graph.columns[k], owned);
          rows[k] = row;
        }
      });
  group_by_key(context, keys, rows, graph.entries, owned, result.offsets.data());
  result.graph = {owned, download(context, result.offsets.data() + owned), result.offsets.data(), rows};
}

template <bool is_scalar, class Value>
void transpose_values(const BlockMatrix<Value>& result, const BlockRows<Value>& from, bool conjugates) {
  const BlockRows<Value> to = result.rows();
  for_each_team(
      result.context(), "kola::Transpose::values", to.rows, lanes_for(result.mean_length() / 2),
      KOLA_LAMBDA(const Team& team, Index node) {
        for (Offset k = team.lane; k < to.length(node); k += team.size) {
          const Index source = to.columns[to.begin(node) + k];
          const Offset place = from.find(source, node) - from.begin(source);
          const auto mirrored = [&](const Value& value) { return conjugates ? conjugate(value) : value; };
          if (is_scalar) {
            to.values[to.begin(node) + k] = mirrored(from.values[from.begin(source) + place]);
          } else {
            for (int b = 0; b < to.width; ++b)
              for (int a = 0; a < to.height; ++a)
                to.row(node, a)[k * to.width + b] = mirrored(from.row(source, b)[place * from.width + a]);
          }
        }
      });
}

}  // namespace

template <class Value>
void transpose(BlockMatrix<Value>& result, const BlockMatrix<Value>& matrix, Transposition kind) {
  if (!result.is_counted()) {
    result.range = matrix.domain;
    result.domain = matrix.range;
    result.ghosts = rows_that_reach_here(matrix);
    result.height = matrix.width;
    result.width = matrix.height;
  }
  const GhostedRows<Value> all(matrix, result);
  collectively(matrix.ranks(), [&] {
    if (!result.is_counted()) transpose_pattern(result, *all);
    result.allocate_entries();
    with_flag(matrix.height * matrix.width == 1, [&](auto is_scalar) {
      transpose_values<decltype(is_scalar)::value>(result, all->rows(), kind == Transposition::conjugate);
    });
  });
}

#define KOLA_MAKE(Value) template void transpose(BlockMatrix<Value>&, const BlockMatrix<Value>&, Transposition);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
