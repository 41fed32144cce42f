#include "operator/row_kinds.hpp"

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {
namespace {

/// A step of Jacobi gains this factor in a penalty row. A weaker penalty is a stiff row like any other, to which the
/// verdict applies all the same.
constexpr double penalty_dominance = 1e3;

template <class Scalar>
struct ClassifyRow {
  BlockRows<Scalar> rows;
  const Scalar* diagonal;
  GlobalIndex first;
  bool finds_fixed_rows;
  RowKind* kinds;

  KOKKOS_INLINE_FUNCTION RowKind kind_of(Index row) const {
    const double allowed = magnitude(diagonal[row]) / penalty_dominance;
    // Most rows show that they are free by their first entries.
    for (Offset k = rows.begin(row); k < rows.end(row); ++k)
      if (magnitude(rows.values[k]) > allowed && rows.values[k] != diagonal[row]) return RowKind::free;
    double beside = 0;
    rows.for_each_entry(row, [&](const Scalar& value, Index column) {
      if (column != row) beside += magnitude(value);
    });
    if (beside == 0 && diagonal[row] == Scalar(0)) return RowKind::empty;
    if (!finds_fixed_rows || beside > allowed) return RowKind::free;
    return beside == 0 ? RowKind::dirichlet : RowKind::penalty;
  }

  KOKKOS_INLINE_FUNCTION void operator()(Index row, RowCensus& census) const {
    const RowKind kind = kinds[row] = kind_of(row);
    KOLA_UNROLL
    for (int k = 0; k < 4; ++k) census.counts[k] += k == static_cast<int>(kind) ? 1 : 0;
    if (kind == RowKind::free) census.free_diagonal.add(magnitude(diagonal[row]));
    if (kind == RowKind::dirichlet && rows.length(row) == 1) census.unpadded[0] += 1;
    if (is_eliminated(kind)) census.eliminated[0] += scramble(first + row);
    census.longest_row.add(rows.length(row));
  }
};

}  // namespace

template <class Scalar>
RowKinds classify_rows(const BlockMatrix<Scalar>& matrix, const Scalar* diagonal) {
  const Context& context = matrix.context();
  const Index count = matrix.range.locally_owned_size();
  RowKinds result{made_collectively(context.communicator(), [&] { return Array<RowKind>(context, count); }), {}};
  const auto take_census = [&](bool finds_fixed_rows) {
    const ClassifyRow<Scalar> classify{matrix.rows(), diagonal, matrix.range.first_owned(), finds_fixed_rows,
                                       result.kinds.data()};
    result.census = reduce_over_ranks<RowCensus>(context, "kola::SparseMatrix::classify_rows", count, classify);
  };
  take_census(true);
  result.is_diagonal = result.count(RowKind::free) == 0;
  if (result.is_diagonal) take_census(false);
  if (result.count(RowKind::free) == matrix.range.size()) result.kinds = {};
  return result;
}

#define KOLA_MAKE(Scalar) template RowKinds classify_rows(const BlockMatrix<Scalar>&, const Scalar*);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
