#include "algebra/penalty_rows.hpp"

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {
namespace {

/// A penalty row's diagonal passes the rest of its row by the first factor, and every diagonal that does not
/// by the second. The second keeps unit Dirichlet rows and merely decoupled unknowns among the ordinary rows.
constexpr double over_its_row = 1e6;
constexpr double over_other_rows = 1e3;

/// Marks rows whose diagonal does not dwarf their entries in `block`. `rows` is null for the local block.
template <class Scalar>
void mark_coupled_rows(const LocalMatrix<Scalar>& block, const Index* rows, const Scalar* diagonal, int* coupled) {
  const Graph graph = block.graph();
  const Scalar* values = block.values().data();
  for_each_entry(
      block.context(), "kola::SparseMatrix::find_coupled_rows", graph, KOLA_LAMBDA(Index i, Offset k) {
        const Index row = rows != nullptr ? rows[i] : i;
        const bool on_diagonal = rows == nullptr && graph.columns[k] == row;
        if (!on_diagonal && magnitude(diagonal[row]) <= over_its_row * magnitude(values[k])) coupled[row] = 1;
      });
}

/// A penalty on a boundary integral couples its rows strongly, but leaves their diagonals far above the rest.
/// Returns the size at which such a gap starts among the `coupled` rows, or infinity.
template <class Scalar>
double find_gap(const Context& context, Index rows, const Scalar* diagonal, const int* coupled, double least) {
  constexpr int octaves_per_bit = 8;
  constexpr unsigned gap = 0xF;  // four empty bits, a factor of 4e9
  const int lowest = std::ilogb(least);
  const auto mark = KOLA_LAMBDA(Offset row, Flags & present) {
    if (coupled[row] != 0 && diagonal[row] != Scalar(0))
      present.bits |= 1U << smaller((std::ilogb(magnitude(diagonal[row])) - lowest) / octaves_per_bit, 31);
  };
  const unsigned present = reduce_over_ranks<Flags>(context, "kola::SparseMatrix::find_gap", rows, mark).bits;
  for (int bit = 27; bit > 0; --bit) {
    if ((present >> (bit - 1) & 1U) == 0 || (present >> bit & gap) != 0 || present >> bit == 0) continue;
    const double start = std::ldexp(1.0, lowest + bit * octaves_per_bit);
    const auto count = KOLA_LAMBDA(Offset row, Sums<double> & excess) {
      excess[0] += magnitude(diagonal[row]) > start ? 1 : -1;
    };
    // If most rows lie above the gap, it is the others that are special.
    if (reduce_over_ranks<Sums<double>>(context, "kola::SparseMatrix::count_large_rows", rows, count)[0] < 0)
      return start;
    break;
  }
  return HUGE_VAL;
}

}  // namespace

template <class Scalar>
PenaltyRows<Scalar> find_penalty_rows(const RankMatrix<Scalar>& matrix, const Scalar* diagonal, const Extremes& sizes,
                                      Array<Scalar>& result) {
  if (sizes.most <= over_other_rows * sizes.least) return {};
  const Context& context = matrix.context();
  const Graph graph = matrix.local.graph();
  Array<int> coupled_rows;
  collectively(context.communicator(), [&] {
    coupled_rows = zeros<int>(context, graph.rows);
    result = Array<Scalar>(context, graph.rows);
  });
  int* coupled = coupled_rows.data();
  mark_coupled_rows(matrix.local, nullptr, diagonal, coupled);
  if (matrix.coupling)
    mark_coupled_rows(*matrix.coupling, matrix.pattern.coupling->device_rows.data(), diagonal, coupled);
  const double gap = find_gap(context, graph.rows, diagonal, coupled, sizes.least);
  const auto measure = KOLA_LAMBDA(Offset row, Largest & size) {
    if (coupled[row] != 0 && magnitude(diagonal[row]) < gap) size.add(magnitude(diagonal[row]));
  };
  const double largest =
      reduce_over_ranks<Largest>(context, "kola::SparseMatrix::measure_ordinary_rows", graph.rows, measure).value;
  const double ordinary_size = largest > 0 ? largest : sizes.least * over_other_rows;

  Scalar* penalties = result.data();
  const auto select = KOLA_LAMBDA(Offset row, Flags & found) {
    const bool is_penalty = magnitude(diagonal[row]) > over_other_rows * ordinary_size;
    penalties[row] = is_penalty ? diagonal[row] : Scalar(0);
    if (is_penalty) found.bits = 1;
  };
  if (reduce_over_ranks<Flags>(context, "kola::SparseMatrix::find_penalty_rows", graph.rows, select).bits != 0)
    return {penalties, ordinary_size};
  result = {};
  return {};
}

#define KOLA_MAKE(Scalar)                                                                                   \
  template PenaltyRows<Scalar> find_penalty_rows(const RankMatrix<Scalar>&, const Scalar*, const Extremes&, \
                                                 Array<Scalar>&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
