#include "sparse/submatrix.hpp"

#include "base/instantiate.hpp"
#include "sparse/all_columns.hpp"
#include "sparse/input/coordinates.hpp"

namespace kola::detail {
namespace {

/// For each ghost, whether one of these rows has an entry there.
std::vector<int> find_ghosts_in_use(const BlockPattern& whole, const Subset& rows) {
  const Array<int> mark_array = zeros<int>(whole.context(), whole.ghosts.size());
  const Graph graph = whole.graph;
  const Index owned = whole.owned_columns();
  const Index* picks = rows.picks.data();
  int* marks = mark_array.data();
  for_each(
      whole.context(), "kola::Submatrix::find_ghosts", rows.partition.locally_owned_size(), KOLA_LAMBDA(Index row) {
        for (Offset k = graph.first_from(picks[row], owned); k < graph.end(picks[row]); ++k)
          Kokkos::atomic_exchange(marks + graph.columns[k] - owned, 1);
      });
  return download(whole.context(), marks, mark_array.size());
}

/// For each column of `whole`, ghosts included, its column in `part` or −1. Gives `part` its ghosts.
Array<Index> number_columns(BlockPattern& part, const BlockPattern& whole, const Subset& rows, const Subset& columns) {
  Array<Index> numbers = with_ghost_values<Index>(whole, columns.places.data());
  if (whole.ranks().size() == 1) return numbers;

  const std::vector<GlobalIndex> firsts = gather_numbers(whole.ranks(), part.domain.first_owned());
  collectively(whole.ranks(), [&] {
    Index* of_ghosts = numbers.data() + whole.owned_columns();
    std::vector<Index> places = download(whole.context(), of_ghosts, whole.ghosts.size());
    const std::vector<int> is_in_use = find_ghosts_in_use(whole, rows);
    std::vector<GlobalIndex> kept;
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (is_in_use[i] == 0) places[i] = -1;
      if (places[i] >= 0) kept.push_back(firsts[whole.domain.owner(whole.ghosts[i])] + places[i]);
    }
    const std::vector<Index> local = part.adopt_columns(kept);
    auto next = local.begin();
    for (Index& place : places) place = place >= 0 ? *next++ : -1;
    copy_bytes(whole.context(), of_ghosts, places.data(), places.size() * sizeof(Index));
    whole.context().fence();
  });
  return numbers;
}

/// The entries that a submatrix takes, as kernels see them.
template <class Scalar>
struct TakenEntries {
  BlockRows<Scalar> whole;
  const Index* picks;
  const Index* numbers;
  const Scalar* diagonal;

  KOLA_DEVICE bool replaces_diagonal(Index old) const { return diagonal != nullptr && diagonal[old] != Scalar(0); }

  /// Writes the columns of a row, unless `columns` is null, and returns how many it has.
  KOLA_DEVICE Offset list_columns(const Team& team, Index row, Index* columns) const {
    const Index old = picks[row];
    Offset count = 0;
    for (Offset first = whole.begin(old); first < whole.end(old); first += team.size) {
      const Index column = first + team.lane < whole.end(old) ? numbers[whole.columns[first + team.lane]] : -1;
      const Tally taken = team.tally(column >= 0);
      if (column >= 0 && columns != nullptr) columns[count + taken.before] = column;
      count += taken.total;
    }
    if (!replaces_diagonal(old) || whole.find(old, old) >= 0) return count;
    if (team.lane == 0 && columns != nullptr) columns[count] = numbers[old];
    return count + 1;
  }
};

/// Most subsets keep the order of the columns, and need no sort.
void sort_rows(BlockPattern& pattern) {
  const Context& context = pattern.context();
  const Graph graph = pattern.graph;
  const auto test = KOLA_LAMBDA(Index row, Offset k, Flags & disorder) {
    if (k > graph.begin(row) && graph.columns[k - 1] > graph.columns[k]) disorder.bits = 1;
  };
  if (reduce_entries<Flags>(context, "kola::Submatrix::test_order", graph, test).bits == 0) return;

  const Array<Index> rows = expand_rows(context, graph);
  const Coordinates entries{graph.rows, pattern.all_columns(), graph.entries, rows.data(), graph.columns};
  pattern.set_rows(compress_coordinates(context, entries, false).rows);
}

template <class Scalar>
void extract_pattern(BlockMatrix<Scalar>& part, const TakenEntries<Scalar>& taken, int lanes) {
  Offset* offsets = part.start_counting();
  const Index rows = part.range.locally_owned_size();
  for_each_team(
      part.context(), "kola::Submatrix::count", rows, lanes, KOLA_LAMBDA(const Team& team, Index row) {
        const Offset count = taken.list_columns(team, row, nullptr);
        if (team.lane == 0) offsets[row] = count;
      });
  part.take_counts();
  part.allocate_entries();
  Index* columns = part.columns.data();
  for_each_team(
      part.context(), "kola::Submatrix::list_columns", rows, lanes,
      KOLA_LAMBDA(const Team& team, Index row) { taken.list_columns(team, row, columns + offsets[row]); });
  part.marks = mark_rows(part.context(), part.graph);
  part.graph.marks = part.marks.data();
  sort_rows(part);
}

template <class Scalar>
void extract_values(const BlockMatrix<Scalar>& part, const TakenEntries<Scalar>& taken, int lanes, Scales scales) {
  const BlockRows<Scalar> to = part.rows();
  for_each_team(
      part.context(), "kola::Submatrix::values", to.rows, lanes, KOLA_LAMBDA(const Team& team, Index row) {
        const BlockRows<Scalar>& from = taken.whole;
        const Index old = taken.picks[row];
        const bool replaces_diagonal = taken.replaces_diagonal(old);
        for (Offset k = from.begin(old) + team.lane; k < from.end(old); k += team.size) {
          const Index column = from.columns[k];
          if (taken.numbers[column] < 0 || (replaces_diagonal && column == old)) continue;
          to.values[to.find(row, taken.numbers[column])] =
              scales.apply ? Scalar(widen(from.values[k]) * scales.rows[old] * scales.columns[column]) : from.values[k];
        }
        if (replaces_diagonal && team.lane == 0) to.values[to.find(row, taken.numbers[old])] = taken.diagonal[old];
      });
}

}  // namespace

template <class Scalar>
void extract_submatrix(BlockMatrix<Scalar>& part, const BlockMatrix<Scalar>& whole, const Subset& rows,
                       const Subset& columns, Scales scales, const Scalar* diagonal) {
  part.range = rows.partition;
  part.domain = columns.partition;
  const Array<Index> numbers = number_columns(part, whole, rows, columns);
  const Array<double> column_scales = scales.apply ? with_ghost_values(whole, scales.columns) : Array<double>();
  collectively(whole.ranks(), [&] {
    const TakenEntries<Scalar> taken{whole.rows(), rows.picks.data(), numbers.data(), diagonal};
    const int lanes = lanes_for(whole.mean_length() / 2);
    if (!part.is_counted()) extract_pattern(part, taken, lanes);
    extract_values(part, taken, lanes, {scales.apply, scales.rows, column_scales.data()});
  });
}

#define KOLA_MAKE(Scalar)                                                                                         \
  template void extract_submatrix(BlockMatrix<Scalar>&, const BlockMatrix<Scalar>&, const Subset&, const Subset&, \
                                  Scales, const Scalar*);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
