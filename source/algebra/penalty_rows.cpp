// A penalty leaves one of two marks. On a single unknown, its diagonal dwarfs the rest of its row. On a boundary
// integral it couples its rows strongly, but they stand far above all others.
#include "algebra/penalty_rows.hpp"

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {
namespace {

constexpr double over_its_row = 1e6;

/// This keeps unit Dirichlet rows and merely decoupled unknowns among the ordinary rows.
constexpr double over_ordinary_rows = 1e3;

/// Which sizes occur, as one bit for each factor of 16.
struct SizeClasses {
  std::uint64_t bits = 0;
  KOKKOS_INLINE_FUNCTION void join(const SizeClasses& other) { bits |= other.bits; }
};

constexpr int octaves_per_class = 4;

/// The size at which the first gap of six classes starts, or infinity. A factor of 3e8 always leaves one.
double find_gap(SizeClasses present, int lowest_octave) {
  constexpr std::uint64_t gap = 0x3F;
  for (int bit = 1; bit < 64 && present.bits >> bit != 0; ++bit)
    if ((present.bits >> (bit - 1) & 1) != 0 && (present.bits >> bit & gap) == 0)
      return std::ldexp(1.0, lowest_octave + bit * octaves_per_class);
  return HUGE_VAL;
}

/// The largest entry of any row that bears neither mark, or zero.
template <class Scalar>
double largest_ordinary_entry(const RankMatrix<Scalar>& matrix, const Scalar* diagonal, double least) {
  const Context& context = matrix.context();
  const WholeRows<Scalar> rows = matrix.whole_rows();
  const Index count = rows.local.rows;
  const auto size_array = made_collectively(context.communicator(), [&] { return Array<double>(context, count); });
  double* sizes = size_array.data();
  const int lowest = std::ilogb(least);
  const auto classify = KOLA_LAMBDA(Index row, SizeClasses & present) {
    double beside = 0;
    rows.for_each_entry(row, count, [&](const Scalar& value, Index column) {
      if (column != row) beside = larger(beside, magnitude(value));
    });
    sizes[row] = magnitude(diagonal[row]) > over_its_row * beside ? 0 : larger(beside, magnitude(diagonal[row]));
    if (sizes[row] > 0)
      present.bits |= std::uint64_t{1} << larger(0, smaller((std::ilogb(sizes[row]) - lowest) / octaves_per_class, 63));
  };
  const double gap =
      find_gap(reduce_over_ranks<SizeClasses>(context, "kola::SparseMatrix::classify_rows", count, classify), lowest);
  const auto measure = KOLA_LAMBDA(Index row, Largest & size) {
    if (sizes[row] < gap) size.add(sizes[row]);
  };
  return reduce_over_ranks<Largest>(context, "kola::SparseMatrix::measure_ordinary_rows", count, measure).value;
}

}  // namespace

template <class Scalar>
PenaltyRows<Scalar> find_penalty_rows(const RankMatrix<Scalar>& matrix, const Scalar* diagonal, const Extremes& sizes,
                                      Array<Scalar>& result) {
  if (sizes.most <= over_ordinary_rows * sizes.least) return {};
  const double largest = largest_ordinary_entry(matrix, diagonal, sizes.least);
  const double ordinary_size = largest > 0 ? largest : sizes.least * over_ordinary_rows;
  if (sizes.most <= over_ordinary_rows * ordinary_size) return {};

  const Context& context = matrix.context();
  const Index count = matrix.range.locally_owned_size();
  result = made_collectively(context.communicator(), [&] { return Array<Scalar>(context, count); });
  Scalar* penalties = result.data();
  for_each(
      context, "kola::SparseMatrix::find_penalty_rows", count, KOLA_LAMBDA(Index row) {
        penalties[row] = magnitude(diagonal[row]) > over_ordinary_rows * ordinary_size ? diagonal[row] : Scalar(0);
      });
  return {penalties, ordinary_size};
}

#define KOLA_MAKE(Scalar)                                                                                   \
  template PenaltyRows<Scalar> find_penalty_rows(const RankMatrix<Scalar>&, const Scalar*, const Extremes&, \
                                                 Array<Scalar>&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
