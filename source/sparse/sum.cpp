#include "sparse/sum.hpp"

#include "base/instantiate.hpp"
#include "sparse/spgemm/row_builder.hpp"

namespace kola::detail {
namespace {

/// One term of the sum.
template <class Value>
struct Addend {
  BlockRows<Value> rows;
  RealOf<Value> factor;
  Index owned;
  const Index* ghost_columns;  ///< In the sum.

  KOLA_DEVICE Index column(Offset k) const {
    return rows.columns[k] < owned ? rows.columns[k] : ghost_columns[rows.columns[k] - owned];
  }
};

template <class Value>
struct SumTerms {
  static constexpr bool is_scalar = false;

  Addend<Value> addends[2];

  KOLA_DEVICE void operator()(const Team& team, Index node, ColumnTable& table) const {
    for (const Addend<Value>& addend : addends)
      for (Offset k = addend.rows.begin(node) + team.lane; k < addend.rows.end(node); k += team.size)
        table.enter(addend.column(k));
  }

  KOLA_DEVICE void operator()(const Team& team, Index node, BlockTable<Value>& table) const {
    for (const Addend<Value>& addend : addends) {
      const BlockRows<Value>& rows = addend.rows;
      for (Offset k = team.lane; k < rows.length(node); k += team.size) {
        Value* block = table[addend.column(rows.begin(node) + k)];
        for (int i = 0; i < rows.height * rows.width; ++i)
          block[i] += addend.factor * rows.row(node, i / rows.width)[k * rows.width + i % rows.width];
      }
      team.sync();
    }
  }
};

}  // namespace

template <class Value>
void add(BlockMatrix<Value>& sum, double alpha, const BlockMatrix<Value>& a, double beta, const BlockMatrix<Value>& b) {
  collectively(a.ranks(), [&] {
    if (!sum.is_counted()) sum.shape_like(a);
    const Array<Index> ghosts_of_a = upload(a.context(), sum.adopt_columns(a.ghosts));
    const Array<Index> ghosts_of_b = upload(a.context(), sum.adopt_columns(b.ghosts));
    const SumTerms<Value> terms{{{a.rows(), static_cast<RealOf<Value>>(alpha), a.owned_columns(), ghosts_of_a.data()},
                                 {b.rows(), static_cast<RealOf<Value>>(beta), a.owned_columns(), ghosts_of_b.data()}}};
    const double length = larger(a.mean_length(), b.mean_length());
    if (!sum.is_counted()) count_rows(sum, "kola::Sum::count", length, terms);
    fill_rows(sum, "kola::Sum::add", lanes_for(length / 2), RowOrder::sorted, terms);
  });
}

#define KOLA_MAKE(Value) \
  template void add(BlockMatrix<Value>&, double, const BlockMatrix<Value>&, double, const BlockMatrix<Value>&);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
