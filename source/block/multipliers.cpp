#include "block/multipliers.hpp"

#include "base/instantiate.hpp"
#include "block/negligible.hpp"
#include "sparse/all_columns.hpp"

namespace kola::detail {
namespace {

/// Rows with no diagonal are judged in groups, by their fields. The other rows get one of the negative codes.
constexpr int most_groups = 8;
constexpr double with_diagonal = -1, very_long = -2;

/// Eliminating or augmenting a constraint adds about the square of its length in entries.
constexpr int longest_sparse_constraint = 128;

template <class Scalar>
Array<double> find_groups(Matrix<Scalar>& matrix) {
  const BlockRows<Scalar> rows = matrix.rows().rows();
  const Scalar* diagonal = matrix.inspection().diagonal().data();
  const Hints<Scalar>& hints = matrix.hints();
  const Index* fields = hints.fields ? hints.fields->data() : nullptr;
  const std::uint8_t* is_second = hints.second_field ? hints.second_field->data() : nullptr;
  const double mean_length = static_cast<double>(matrix.entries()) / static_cast<double>(matrix.range().size());
  const double longest = smaller(larger(200.0, 20 * mean_length), 0.9 * static_cast<double>(matrix.range().size()));
  return on_all_columns(
      matrix.rows(), KOLA_LAMBDA(Index row)->double {
        if (!has_negligible_diagonal(rows, diagonal, row)) return with_diagonal;
        if (static_cast<double>(rows.length(row)) > longest) return very_long;
        if (fields != nullptr) return fields[row] < most_groups ? fields[row] : most_groups - 1;
        return is_second != nullptr ? is_second[row] : 0;
      });
}

/// What the entries of a row meet, beside its diagonal.
struct Reach {
  template <class Scalar>
  KOKKOS_INLINE_FUNCTION Reach(const BlockRows<Scalar>& rows, Index row, const double* codes) {
    rows.for_each_entry(row, [&](const Scalar& value, Index column) {
      if (value == Scalar(0) || column == row) return;
      ++entries;
      meets_stiffness = meets_stiffness || codes[column] == with_diagonal;
      if (codes[column] >= 0) groups |= 1U << static_cast<int>(codes[column]);
    });
  }

  Offset entries = 0;
  unsigned groups = 0;
  bool meets_stiffness = false;
};

/// A bit for each group that reaches some of the unknowns with a diagonal, but less than half.
template <class Scalar>
unsigned groups_of_constraints(const BlockMatrix<Scalar>& matrix, const double* codes) {
  using Counts = Sums<GlobalIndex, most_groups + 1>;
  const BlockRows<Scalar> rows = matrix.rows();
  const auto add = KOLA_LAMBDA(Index row, Counts & reached) {
    if (codes[row] != with_diagonal) return;
    const unsigned groups = Reach(rows, row, codes).groups | 1U << most_groups;
    for (int group = 0; group <= most_groups; ++group) reached[group] += groups >> group & 1;
  };
  const auto reached = reduce_over_ranks<Counts>(matrix.context(), "kola::Constraints::measure_reach", rows.rows, add);
  unsigned found = 0;
  for (int group = 0; group < most_groups; ++group)
    if (reached[group] > 0 && 2 * reached[group] < reached[most_groups]) found |= 1U << group;
  return found;
}

/// Leaves all sparse constraints as `shared`.
template <class Scalar>
void find_constraints(Constraint* kinds, const BlockMatrix<Scalar>& matrix, const double* codes) {
  const BlockRows<Scalar> rows = matrix.rows();
  const unsigned constraints = groups_of_constraints(matrix, codes);
  for_each(
      matrix.context(), "kola::Constraints::find", rows.rows, KOLA_LAMBDA(Index row) {
        kinds[row] = Constraint::none;
        if (codes[row] == with_diagonal) return;
        const Reach reach(rows, row, codes);
        if (!reach.meets_stiffness) {
          if (reach.groups != 0 && (reach.groups & constraints) == 0) kinds[row] = Constraint::dense;
        } else if (codes[row] == very_long) {
          kinds[row] = Constraint::dense;
        } else if ((constraints >> static_cast<int>(codes[row]) & 1) != 0) {
          kinds[row] = reach.entries > longest_sparse_constraint ? Constraint::dense : Constraint::shared;
        }
      });
}

template <class Scalar>
void mark_pivoted(Constraint* kinds, const BlockMatrix<Scalar>& matrix, const double* codes) {
  const BlockRows<Scalar> rows = matrix.rows();
  const Array<double> sparse_array = on_all_columns(
      matrix, KOLA_LAMBDA(Index row) { return kinds[row] == Constraint::shared ? 1.0 : 0.0; });
  const double* is_sparse = sparse_array.data();
  const Array<double> standing_array = on_all_columns(
      matrix, KOLA_LAMBDA(Index row)->double {
        if (codes[row] != with_diagonal) return Standing::without_stiffness;
        double holders = 0;
        rows.for_each_entry(row, [&](const Scalar& value, Index column) {
          if (value != Scalar(0)) holders += is_sparse[column];
        });
        if (holders == 1) return Standing::free_to_eliminate;
        return Standing::held_by_others;
      });
  const double* standings = standing_array.data();
  for_each(
      matrix.context(), "kola::Constraints::mark_pivoted", rows.rows, KOLA_LAMBDA(Index row) {
        if (kinds[row] == Constraint::shared && find_pivot(rows, row, standings) >= 0) kinds[row] = Constraint::pivoted;
      });
}

Sums<GlobalIndex, 4> count_kinds(const BlockPattern& matrix, const Constraint* kinds) {
  const auto add = KOLA_LAMBDA(Index row, Sums<GlobalIndex, 4> & counts) { counts[static_cast<int>(kinds[row])] += 1; };
  return reduce_over_ranks<Sums<GlobalIndex, 4>>(matrix.context(), "kola::Constraints::count", matrix.graph.rows, add);
}

}  // namespace

template <class Scalar>
Multipliers Multipliers::of(Matrix<Scalar>& matrix) {
  Multipliers found;
  if (count_negligible_diagonals(matrix) == 0) return found;
  collectively(matrix.ranks(), [&] { found.kinds = Array<Constraint>(matrix.context(), matrix.rows().graph.rows); });
  const Array<double> codes = find_groups(matrix);
  find_constraints(found.kinds.data(), matrix.rows(), codes.data());
  found.census = count_kinds(matrix.rows(), found.kinds.data());
  if (found.count(Constraint::shared) == 0) return found;
  mark_pivoted(found.kinds.data(), matrix.rows(), codes.data());
  found.census = count_kinds(matrix.rows(), found.kinds.data());
  return found;
}

#define KOLA_MAKE(Scalar) template Multipliers Multipliers::of(Matrix<Scalar>&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
