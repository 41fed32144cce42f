#include "multigrid/diagonal.hpp"

#include <kola/base/error.hpp>

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {
namespace {

struct RowFindings {
  Largest bound;
  Largest vanished;

  KOKKOS_INLINE_FUNCTION void join(const RowFindings& other) {
    bound.join(other.bound);
    vanished.join(other.vanished);
  }
};

}  // namespace

template <class Value>
Diagonal<Value> Diagonal<Value>::of(const BlockMatrix<Value>& matrix, const double* masses) {
  using Real = RealOf<Value>;
  const Context& context = matrix.context();
  const BlockRows<Value> rows = matrix.rows();
  const Index count = rows.rows * rows.height;
  Diagonal diagonal = made_collectively(matrix.ranks(), [&] {
    return Diagonal{Array<Value>(context, count), Array<Real>(context, count)};
  });
  Value* entries = diagonal.entries.data();
  Real* norms = diagonal.row_norms.data();
  for_each_team(
      context, "kola::AMG::measure_diagonal", count, lanes_for(matrix.mean_length() * rows.width / 8),
      KOLA_LAMBDA(const Team& team, Index row) {
        const Index node = row / rows.height;
        const int a = row % rows.height;
        const Value* values = rows.row(node, a);
        Real norm = 0;
        for (Offset k = team.lane; k < rows.length(node) * rows.width; k += team.size)
          norm += static_cast<Real>(magnitude(values[k]));
        norm = team.sum(norm);
        if (team.lane != 0) return;
        const Offset entry = rows.find(node, node);
        entries[row] = entry < 0 ? Value(0) : values[(entry - rows.begin(node)) * rows.width + a];
        norms[row] = norm;
      });

  const auto judge = KOLA_LAMBDA(Index row, RowFindings & found) {
    const double size = magnitude(entries[row]);
    const double mass = masses != nullptr ? masses[row] : 0;
    if (size > vanishing_energy<Value> * mass || !is_finite(norms[row])) return found.bound.add(norms[row] / size);
    entries[row] = 0;
    found.vanished.add(mass);
  };
  const auto found = reduce_over_ranks<RowFindings>(context, "kola::AMG::judge_diagonal", count, judge);
  if (!is_finite(found.bound.value))
    throw SetupError("multigrid overflowed on a level of ", matrix.range.size() * rows.height,
                     " rows, whose entries dwarf its diagonal. Try preconditioner ilu.");
  diagonal.eigenvalue_bound = larger(found.bound.value, 1.0);
  diagonal.has_vanished = found.vanished.value > 0;
  return diagonal;
}

template <class Value>
Array<double> Diagonal<Value>::magnitudes(const Context& context) const {
  auto result = made_collectively(context.communicator(), [&] { return Array<double>(context, entries.size()); });
  const Value* values = entries.data();
  double* sizes = result.data();
  for_each(
      context, "kola::AMG::masses", static_cast<Offset>(entries.size()),
      KOLA_LAMBDA(Offset row) { sizes[row] = magnitude(values[row]); });
  return result;
}

#define KOLA_MAKE(Value) template struct Diagonal<Value>;
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
