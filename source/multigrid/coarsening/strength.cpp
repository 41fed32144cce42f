#include "multigrid/coarsening/strength.hpp"

#include "base/instantiate.hpp"

namespace kola::detail {
namespace {

/// A row is too long to coarsen if it passes both of these.
constexpr double long_row_entries = 200;
constexpr double long_row_over_mean = 20;

/// Stretched elements couple their weak directions by pulls and pushes that nearly cancel. So on the mesh itself, a
/// strong pull must also outdo the row's pushes, or else reach this share of the largest pull.
constexpr double most_to_outdo = 0.55;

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
      matrix.context(), "kola::AMG::settle", count, KOLA_LAMBDA(Index row) {
        const Index node = row / rows.height;
        bool is_settled = roots[row] == 0 || static_cast<double>(rows.length(node)) > longest;
        if (!is_settled && norms[row] <= (1 + negligible_coupling) * magnitude(entries[row])) {
          const Value* values = rows.row(node, row % rows.height);
          double sum = 0;
          for (Offset k = 0; k < rows.length(node) * rows.width; ++k)
            sum += magnitude(values[k]) *
                   roots[rows.columns[rows.begin(node) + k / rows.width] * rows.width + k % rows.width];
          is_settled = sum * roots[row] <= 1 + negligible_coupling;
        }
        weights[row] = is_settled ? 0 : scaled ? roots[row] : 1;
      });
  update_ghosts(matrix, weights, rows.width);
  return result;
}

/// Of one entry, or the largest of each in a row.
template <class Real>
struct Connection {
  Real pull = 0;  ///< Against the diagonal's sign.
  Real push = 0;  ///< With it.
  Real size = 0;

  KOKKOS_INLINE_FUNCTION void join(const Connection& other) {
    pull = larger(pull, other.pull);
    push = larger(push, other.push);
    size = larger(size, other.size);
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
  Real push_limit;
  std::uint8_t* marks;
  Offset* counts;

  /// What multiplies each entry in scalar row `row`: its weight, and what makes its diagonal positive.
  KOLA_DEVICE Value lead(Index row) const { return conjugate(phase(diagonal[row])) * weights[row]; }

  /// `first_lead` is that of the node's first row.
  KOLA_DEVICE Connection<Real> connection(Index node, Value first_lead, Offset entry) const {
    const int size = is_scalar ? 1 : rows.height;
    const Index other = rows.columns[entry];
    const Real is_off_diagonal = other != node ? 1 : 0;
    Connection<Real> found;
    for (int a = 0; a < (is_scalar ? 1 : components); ++a) {
      const Value value = is_scalar ? rows.values[entry] : rows.row(node, a)[(entry - rows.begin(node)) * size + a];
      const Value weighed =
          value * (a == 0 ? first_lead : lead(node * size + a)) * (weights[other * size + a] * is_off_diagonal);
      found.pull -= static_cast<Real>(real_part(weighed));
      found.size += static_cast<Real>(magnitude(weighed));
    }
    found.push = -found.pull;
    return found;
  }

  // The marks come of arithmetic, as a CPU could not predict branches on them.
  KOLA_DEVICE void operator()(const Team& team, Index node) const {
    constexpr Real pull_to_speak_of = 0.1;
    const Value first_lead = lead(is_scalar ? node : node * rows.height);
    const Offset begin = rows.begin(node) + team.lane;
    const Offset end = rows.end(node);
    Connection<Real> best;
    for (Offset k = begin; k < end; k += team.size) best.join(connection(node, first_lead, k));
    best = team.join(best);
    const bool by_sign = best.pull >= pull_to_speak_of * best.size;
    const bool smooths_by_sign = is_scalar && by_sign;
    const Real least_strong =
        by_sign ? larger(threshold * best.pull, smaller(best.push, push_limit * best.pull)) : threshold * best.size;
    const double least_smoothing = smoothing_share * (smooths_by_sign ? best.pull : best.size);

    int count = 0;
    for (Offset k = begin; k < end; k += team.size) {
      const Index other = rows.columns[k];
      const Connection<Real> found = connection(node, first_lead, k);
      const Real value = by_sign ? found.pull : found.size;
      const unsigned is_strong = bit(value > 0) & bit(value >= least_strong);
      const unsigned smooths =
          is_strong | bit(other == node) | bit((smooths_by_sign ? found.pull : found.size) > least_smoothing);
      const unsigned is_settled = is_scalar ? bit(weights[other] == 0) : 0;
      marks[k] = is_strong * Mark::strong | smooths * Mark::smoothing | is_settled * Mark::settled;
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
      for_each_team(
          context, "kola::AMG::mark_strong", matrix.graph.rows, matrix.lanes(),
          MarkRow<Value, decltype(is_scalar)::value>{matrix.rows(), diagonal.entries.data(), strength.weights.data(),
                                                     rule.components, static_cast<RealOf<Value>>(rule.threshold),
                                                     static_cast<RealOf<Value>>(rule.is_finest ? most_to_outdo : 0),
                                                     strength.marks.data(), strength.graph.offsets.data()});
    });
    list_strong(matrix, strength.marks.data(), strength.graph);
  });
  return strength;
}

#define KOLA_MAKE(Value) template struct Strength<Value>;
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
