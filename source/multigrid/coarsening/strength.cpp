// Strength of connection (Ruge and Stüben, Algebraic multigrid, 1987). With the diagonal made positive, i depends
// strongly on j if
//
//   −aᵢⱼ ≥ θ maxₖ (−aᵢₖ),   k ≠ i.
#include "multigrid/coarsening/strength.hpp"

#include "base/instantiate.hpp"
#include "multigrid/coarsening/aggregates.hpp"
#include "sparse/all_columns.hpp"

namespace kola::detail {
namespace {

/// A row is too long to coarsen if it passes both of these.
constexpr double long_row_entries = 200;
constexpr double long_row_over_mean = 20;

/// Stretched elements couple their weak directions by negative and positive entries that nearly cancel. So on the
/// finest level, a negative coupling is strong only if it also reaches the row's largest positive one, or this share of
/// the largest negative one.
constexpr double cap_on_positive = 0.55;

/// Below this share of a row's largest coupling, its negative ones are negligible, and magnitudes count.
constexpr double least_negative_share = 0.1;

/// In a row that sums to this many times its diagonal, as under a mass term, the constant is not smooth. No coarse
/// level that is built on the constant helps there, so none of its connections is strong.
constexpr double largest_row_sum = 1.5;

/// An entry smooths the interpolation if it passes this share of the largest in its row.
constexpr double smoothing_share = 0.1;

template <class Value>
Array<RealOf<Value>> find_weights(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal, bool scaled) {
  using Real = RealOf<Value>;
  const BlockRows<Value> rows = matrix.rows();
  const Index count = rows.rows * rows.height;
  const Value* entries = diagonal.entries.data();
  const Real* norms = diagonal.row_norms.data();
  const Array<Real> root_array = for_all_columns<Real>(matrix, rows.width);
  Real* roots = root_array.data();
  for_each(
      matrix.context(), "kola::AMG::root_diagonal", count, KOLA_LAMBDA(Index row) {
        const auto size = static_cast<Real>(magnitude(entries[row]));
        roots[row] = size > 0 ? 1 / std::sqrt(size) : 0;
      });
  update_ghosts(matrix, roots, rows.width);

  // The diagonal must dominate with and without scaling: bad units fake the one, and stiff neighbours the other.
  Array<Real> result = for_all_columns<Real>(matrix, rows.width);
  Real* weights = result.data();
  const double longest = larger(long_row_entries, long_row_over_mean * matrix.mean_length());
  for_each(
      matrix.context(), "kola::AMG::find_isolated", count, KOLA_LAMBDA(Index row) {
        const Index node = row / rows.height;
        bool is_isolated = roots[row] == 0 || static_cast<double>(rows.length(node)) > longest;
        if (!is_isolated && norms[row] <= (1 + negligible_coupling) * magnitude(entries[row])) {
          const Value* values = rows.row(node, row % rows.height);
          double sum = 0;
          for (Offset k = 0; k < rows.length(node) * rows.width; ++k)
            sum += magnitude(values[k]) *
                   roots[rows.columns[rows.begin(node) + k / rows.width] * rows.width + k % rows.width];
          is_isolated = sum * roots[row] <= 1 + negligible_coupling;
        }
        weights[row] = is_isolated ? 0 : scaled ? roots[row] : 1;
      });
  update_ghosts(matrix, weights, rows.width);
  return result;
}

/// Of one entry, or of a row, which has the largest parts of its entries.
template <class Real>
struct Connection {
  Real negative = 0;  ///< The part of the sign opposite to the diagonal's.
  Real positive = 0;
  Real size = 0;
  Real sum = 0;  ///< Of the first component, with the diagonal and without the columns' weights.

  KOKKOS_INLINE_FUNCTION void join(const Connection& other) {
    negative = larger(negative, other.negative);
    positive = larger(positive, other.positive);
    size = larger(size, other.size);
    sum += other.sum;
  }
};

template <class Value, bool is_scalar>
struct MarkRow {
  using Real = RealOf<Value>;

  BlockRows<Value> rows;
  const Value* diagonal;
  const Real* weights;
  int components;
  Real threshold;
  Real positive_cap;
  bool assumes_constants;
  bool is_stretched;
  const Index* groups;
  std::uint8_t* marks;
  Offset* counts;

  /// What multiplies each entry in scalar row `row`: its weight, and what makes its diagonal positive.
  KOLA_DEVICE Value row_factor(Index row) const { return conjugate(phase(diagonal[row])) * weights[row]; }

  /// `first_factor` is that of the node's first row.
  KOLA_DEVICE Connection<Real> connection(Index node, Value first_factor, Offset entry) const {
    const int size = is_scalar ? 1 : rows.height;
    const Index other = rows.columns[entry];
    const Real is_off_diagonal = other != node ? 1 : 0;
    Connection<Real> found;
    for (int a = 0; a < (is_scalar ? 1 : components); ++a) {
      const Value value = is_scalar ? rows.values[entry] : rows.row(node, a)[(entry - rows.begin(node)) * size + a];
      const Value in_row = value * (a == 0 ? first_factor : row_factor(node * size + a));
      const Value weighted = in_row * (weights[other * size + a] * is_off_diagonal);
      if (a == 0) found.sum = static_cast<Real>(real_part(in_row));
      found.negative -= static_cast<Real>(real_part(weighted));
      found.size += static_cast<Real>(magnitude(weighted));
    }
    found.positive = -found.negative;
    return found;
  }

  // The marks are computed without branches, which a CPU could not predict.
  KOLA_DEVICE void operator()(const Team& team, Index node) const {
    const Index first_row = is_scalar ? node : node * rows.height;
    const Value first_factor = row_factor(first_row);
    const Offset begin = rows.begin(node) + team.lane;
    const Offset end = rows.end(node);
    Connection<Real> largest;
    for (Offset k = begin; k < end; k += team.size) largest.join(connection(node, first_factor, k));
    largest = team.join(largest);
    const bool by_sign = largest.negative >= static_cast<Real>(least_negative_share) * largest.size;
    const bool is_grouped = groups != nullptr && groups[node] != unassigned;
    const bool is_rough =
        assumes_constants && largest.sum > largest_row_sum * real_part(diagonal[first_row] * first_factor);
    const bool smooths_by_sign = is_scalar && by_sign;
    const Real least_strong =
        by_sign ? larger(threshold * largest.negative, smaller(largest.positive, positive_cap * largest.negative))
                : threshold * largest.size;
    const double least_smoothing = is_grouped || (is_stretched && largest.positive > smoothing_share * largest.negative)
                                       ? HUGE_VAL
                                       : smoothing_share * (smooths_by_sign ? largest.negative : largest.size);

    int count = 0;
    for (Offset k = begin; k < end; k += team.size) {
      const Index other = rows.columns[k];
      const Connection<Real> found = connection(node, first_factor, k);
      const Real value = by_sign ? found.negative : found.size;
      const unsigned is_strong = bit(!is_rough && !is_grouped) & bit(value > 0) & bit(value >= least_strong);
      const unsigned smooths =
          is_strong | bit(other == node) | bit((smooths_by_sign ? found.negative : found.size) > least_smoothing);
      const unsigned is_isolated = is_scalar ? bit(weights[other] == 0) : 0;
      marks[k] = is_strong * Mark::strong | smooths * Mark::smoothing | is_isolated * Mark::isolated;
      count += static_cast<int>(is_strong);
    }
    count = team.sum(count);
    if (team.lane == 0) counts[node] = count;
  }

  static KOLA_DEVICE unsigned bit(bool flag) { return flag ? 1 : 0; }
};

void list_strong(const BlockPattern& matrix, const std::uint8_t* marks, GraphArrays& strong) {
  const Graph graph = matrix.graph;
  Offset* offsets = strong.offsets.data();
  strong.columns = Array<Index>(matrix.context(), counts_to_offsets(matrix.context(), offsets, graph.rows));
  Index* columns = strong.columns.data();
  for_each_team(
      matrix.context(), "kola::AMG::list_strong", graph.rows, matrix.lanes(),
      KOLA_LAMBDA(const Team& team, Index node) {
        Offset filled = offsets[node];
        const Offset full = offsets[node + 1];
        const Offset end = graph.end(node);
        for (Offset first = graph.begin(node); filled < full; first += team.size) {
          const Offset k = first + team.lane;
          const bool is_strong = k < end && (marks[k] & Mark::strong) != 0;
          const Tally taken = team.tally(is_strong);
          // A CPU spares itself the branch: the next strong entry overwrites a weak one.
          if (is_strong || !on_gpu) columns[filled + taken.before] = graph.columns[k];
          filled += taken.total;
        }
      });
}

}  // namespace

template <class Value>
Strength<Value> Strength<Value>::of(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal,
                                    const StrengthRule& rule) {
  const Context& context = matrix.context();
  Strength strength{find_weights(matrix, diagonal, rule.scaled), {}, {}};
  collectively(matrix.ranks(), [&] {
    strength.marks = Array<std::uint8_t>(context, matrix.graph.entries);
    strength.graph.offsets = Array<Offset>(context, static_cast<std::size_t>(matrix.graph.rows) + 1);
    with_flag(matrix.height == 1, [&](auto is_scalar) {
      for_each_team(context, "kola::AMG::mark_strong", matrix.graph.rows, matrix.lanes(),
                    MarkRow<Value, decltype(is_scalar)::value>{
                        matrix.rows(), diagonal.entries.data(), strength.weights.data(), rule.components,
                        static_cast<RealOf<Value>>(rule.threshold),
                        static_cast<RealOf<Value>>(rule.is_finest || rule.is_stretched ? cap_on_positive : 0),
                        rule.assumes_constants, rule.is_stretched, rule.groups, strength.marks.data(),
                        strength.graph.offsets.data()});
    });
    list_strong(matrix, strength.marks.data(), strength.graph);
  });
  return strength;
}

#define KOLA_MAKE(Value) template struct Strength<Value>;
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
