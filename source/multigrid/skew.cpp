#include "multigrid/skew.hpp"

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {
namespace {

template <class Value>
struct MirrorPairs {
  MirrorPairs(const BlockMatrix<Value>& matrix, const Diagonal<Value>& of)
      : rows(matrix.rows()), diagonal(of.entries.data()), norms(of.row_norms.data()) {}

  KOLA_DEVICE bool is_coupled(Index i) const { return norms[i] > (1 + negligible_coupling) * magnitude(diagonal[i]); }

  /// Calls visit(j, aᵢⱼ, conj(aⱼᵢ)) for the entries off the diagonal in scalar row i, in one lane's share of the
  /// blocks.
  template <class Visit>
  KOLA_DEVICE void for_each_in_row(Index i, int size, int lane, int lanes, const Visit& visit) const {
    if (!is_coupled(i)) return;
    const Index node = i / size;
    for (Offset k = lane; k < rows.length(node); k += lanes) {
      const Index other = rows.columns[rows.begin(node) + k];
      if (other >= rows.rows) break;
      const Offset mirror = rows.find(other, node) - rows.begin(other);
      for (int b = 0; b < size; ++b) {
        const Index j = other * size + b;
        if (j == i || !is_coupled(j)) continue;
        const Value image = mirror < 0 ? Value(0) : rows.row(other, b)[mirror * size + i % size];
        visit(j, rows.row(node, i % size)[k * size + b], conjugate(image));
      }
    }
  }

  BlockRows<Value> rows;
  const Value* diagonal;
  const RealOf<Value>* norms;
};

}  // namespace

template <class Value>
bool is_nearly_hermitian(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal) {
  using Squares = Sums<double, 2>;
  constexpr double tolerance = 1e-4;
  static constexpr int lanes = on_gpu ? most_lanes : 1;
  const MirrorPairs<Value> pairs(matrix, diagonal);
  const Index most_samples = larger(2048 / matrix.ranks().size(), 256);
  const Index count = matrix.graph.rows * matrix.height;
  const auto compare = KOLA_LAMBDA(Index thread, Squares & squares) {
    const Index sample = thread / lanes;
    const Index i = count <= most_samples ? sample : static_cast<Index>(scramble(sample) % count);
    pairs.for_each_in_row(i, pairs.rows.height, thread % lanes, lanes,
                          [&](Index j, const Value& entry, const Value& image) {
                            const double scale = 1 / (magnitude(pairs.diagonal[i]) * magnitude(pairs.diagonal[j]));
                            squares[0] += squared_magnitude(entry - image) * scale;
                            squares[1] += squared_magnitude(entry) * scale;
                          });
  };
  const auto squares = reduce_over_ranks<Squares>(matrix.context(), "kola::AMG::sample_symmetry",
                                                  smaller(count, most_samples) * lanes, compare);
  return squares[0] <= tolerance * tolerance * squares[1];
}

template <class Value>
bool is_mostly_diffusion(const BlockMatrix<Value>& matrix, const Diagonal<Value>& diagonal) {
  // In contrib/benchmarks/peclet_sweep.cpp, mixed coarsening costs less on every flow up to 0.41, and first more at
  // 0.43.
  static constexpr double most_skew = 0.4;
  static constexpr double most_excess = 0.05;
  const MirrorPairs<Value> pairs(matrix, diagonal);
  const auto measure = KOLA_LAMBDA(Index i, Flags & convective) {
    double skew = 0;
    double excess = 0;
    pairs.for_each_in_row(i, 1, /*lane=*/0, /*lanes=*/1, [&](Index /*j*/, const Value& entry, const Value& image) {
      const double part = magnitude(entry - image) / 2;
      skew += image == Value(0) ? 2 * part : part;  // a flow one way also leaves by an entry that this row lacks
      excess += larger(part - magnitude(entry + image) / 2, 0.0);
    });
    const double size = magnitude(pairs.diagonal[i]);
    convective.bits |= skew > most_skew * size || excess > most_excess * size ? 1 : 0;
  };
  return reduce_over_ranks<Flags>(matrix.context(), "kola::AMG::measure_skew", matrix.graph.rows, measure).bits == 0;
}

#define KOLA_MAKE(Value)                                                                \
  template bool is_nearly_hermitian(const BlockMatrix<Value>&, const Diagonal<Value>&); \
  template bool is_mostly_diffusion(const BlockMatrix<Value>&, const Diagonal<Value>&);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
