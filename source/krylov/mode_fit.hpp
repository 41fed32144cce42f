// Least-squares fit of a null vector by the near-nullspace vectors (the modes). The fit uses one row and its
// neighbours only, and is then compared on all rows, so a loose or hinged part is recognised as the whole body is.
#pragma once

#include <numeric>

#include "krylov/convergence_test.hpp"
#include "krylov/normal_equations.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {

/// Entries of a null vector count as equal if they differ by less than this fraction of the largest. Empirical.
inline constexpr double null_entry_tolerance = 1e-2;

/// The coefficients of the modes, and in how many of the fitted rows they miss the null vector.
template <class Number>
struct LocalFit {
  Sums<Number, most_modes> coefficients;
  Sums<int> mismatches;

  void join(const LocalFit& other) {
    coefficients.join(other.coefficients);
    mismatches.join(other.mismatches);
  }
};

/// The row's own unknown, and those of this rank that it is coupled to.
template <class Scalar>
std::vector<Index> row_and_neighbours(const BlockMatrix<Scalar>& matrix, Index row) {
  constexpr Offset most_neighbours = 128;  // bounds the downloads for a dense row
  const std::vector<Offset> ends = download(matrix.context(), matrix.graph.offsets + row, 2);
  const Offset count = smaller(ends[1] - ends[0], most_neighbours);
  const std::vector<Index> columns = download(matrix.context(), matrix.graph.columns + ends[0], count);
  const std::vector<Scalar> values = download(matrix.context(), matrix.values.data() + ends[0], count);
  std::vector<Index> coupled = {row};
  for (Offset k = 0; k < count; ++k)
    if (columns[k] != row && columns[k] < matrix.owned_columns() && values[k] != Scalar(0))
      coupled.push_back(columns[k]);
  return coupled;
}

template <class Scalar>
auto fit_modes_around(const BlockMatrix<Scalar>& matrix, const Scalar* v, Index row, const Modes<Wide<Scalar>>& modes) {
  using Number = Wide<Scalar>;
  const int count = modes.count;
  std::vector<std::pair<Number, std::vector<Number>>> samples;
  std::vector<Number> gram(count * count, 0), rhs(count, 0);
  for (const std::size_t i : row_and_neighbours(matrix, row)) {
    const auto& [value, of_modes] = samples.emplace_back(
        widen(download(matrix.context(), v + i)), download(matrix.context(), modes.values.data() + i * count, count));
    for (int a = 0; a < count; ++a) {
      rhs[a] += inner(of_modes[a], value);
      for (int b = 0; b < count; ++b) gram[a * count + b] += inner(of_modes[a], of_modes[b]);
    }
  }
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  constexpr double dependence_tolerance = 1e-13;  // a few hundred ε
  const std::vector<Number> coefficients = solve_normal_equations(gram, count, rhs, order, dependence_tolerance);
  LocalFit<Number> fit;
  std::copy(coefficients.begin(), coefficients.end(), fit.coefficients.value);
  for (const auto& [value, of_modes] : samples) {
    const Number fitted = std::inner_product(coefficients.begin(), coefficients.end(), of_modes.begin(), Number(0));
    fit.mismatches[0] += magnitude(value - fitted) > null_entry_tolerance ? 1 : 0;
  }
  return fit;
}

/// How well a LocalFit matches the null vector on all rows.
struct GlobalMatch {
  Sums<GlobalIndex> missed;  ///< The free rows that it gets wrong.
  Largest rotation;          ///< The largest contribution of its rotations in the other free rows.

  KOKKOS_INLINE_FUNCTION void join(const GlobalMatch& other) {
    missed.join(other.missed);
    rotation.join(other.rotation);
  }
};

template <class Scalar>
GlobalMatch compare_on_all_rows(Matrix<Scalar>& matrix, const Scalar* v, const Modes<Wide<Scalar>>& modes,
                                const Sums<Wide<Scalar>, most_modes> coefficients) {
  const RowKinds::Lookup kinds = row_kinds_of(matrix).lookup();
  const Wide<Scalar>* values = modes.values.data();
  const int count = modes.count;
  const int first_rotation = count - modes.dimension * (modes.dimension - 1) / 2;
  const auto compare = KOLA_LAMBDA(Offset i, GlobalMatch & match) {
    if (kinds[i] != RowKind::free) return;
    Wide<Scalar> translation = 0, rotation = 0;
    for (int c = 0; c < count; ++c)
      (c < first_rotation ? translation : rotation) +=
          coefficients[c] * values[static_cast<std::size_t>(i) * count + c];
    if (magnitude(widen(v[i]) - translation - rotation) > null_entry_tolerance) {
      match.missed[0] += 1;
    } else {
      match.rotation.add(magnitude(rotation));
    }
  };
  return reduce_over_ranks<GlobalMatch>(matrix.context(), "kola::Solver::measure_motion",
                                        matrix.range().locally_owned_size(), compare);
}

}  // namespace kola::detail
