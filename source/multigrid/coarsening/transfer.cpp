#include "multigrid/coarsening/transfer.hpp"

#include "base/instantiate.hpp"
#include "sparse/all_columns.hpp"

namespace kola::detail {
namespace {

template <class Value>
void add_up_masses(const BlockMatrix<Value>& restriction, const double* fine, int power, double* coarse) {
  const BlockRows<Value> rows = restriction.rows();
  for_each_team(
      restriction.context(), "kola::AMG::restrict_masses", rows.rows * rows.height, restriction.lanes(),
      KOLA_LAMBDA(const Team& team, Index row) {
        const Index node = row / rows.height;
        const Value* values = rows.row(node, row % rows.height);
        double sum = 0;
        for (Offset k = team.lane; k < rows.length(node); k += team.size)
          for (int b = 0; b < rows.width; ++b) {
            const double size = magnitude(values[k * rows.width + b]);
            sum += (power == 2 ? size * size : size) * fine[rows.columns[rows.begin(node) + k] * rows.width + b];
          }
        sum = team.sum(sum);
        if (team.lane == 0) coarse[row] = sum;
      });
}

}  // namespace

template <class Value>
Array<double> restrict_masses(const BlockMatrix<Value>& restriction, const double* masses, int power) {
  const Array<double> ghosted =
      restriction.halo() != nullptr ? with_ghost_values(restriction, masses, restriction.width) : Array<double>();
  return made_collectively(restriction.ranks(), [&] {
    Array<double> coarse(restriction.context(), restriction.graph.rows * restriction.height);
    add_up_masses(restriction, ghosted.empty() ? masses : ghosted.data(), power, coarse.data());
    return coarse;
  });
}

#define KOLA_MAKE(Value) template Array<double> restrict_masses(const BlockMatrix<Value>&, const double*, int);
KOLA_FOR_EACH_STORED(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
