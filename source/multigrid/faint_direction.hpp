// A body that is barely held, as by a weak Robin condition, has one direction whose energy is below the bound on the
// rounding errors of `float`. Those errors mostly cancel, so the hierarchy may still have that energy right.
#pragma once

#include <functional>

#include "operator/matrix.hpp"
#include "parallel/reductions.hpp"
#include "sparse/all_columns.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {

/// zᴴAz / zᴴMz for the direction z in which M, whose inverse is precondition(z, r), is faintest beside the diagonal of
/// A. Two steps of inverse iteration find it. Collective.
template <class Scalar>
double energy_ratio_of_faintest(Matrix<Scalar>& matrix,
                                const std::function<void(Vector<Scalar>&, const Vector<Scalar>&)>& precondition) {
  const Context& context = matrix.rows().context();
  const BlockRows<Scalar> rows = matrix.rows().rows();
  auto direction = WorkVector<Scalar>::on_all_ranks(matrix.range());
  auto load = WorkVector<Scalar>::on_all_ranks(matrix.range());
  const Scalar* diagonal = matrix.inspection().diagonal().data();
  const double unit = 1 / matrix.inspection().diagonal_facts().sizes.most;
  Scalar* z = direction.data();
  Scalar* r = load.data();
  for (const bool is_first : {true, false}) {
    for_each(
        context, "kola::AMG::weigh_direction", rows.rows, KOLA_LAMBDA(Index i) {
          const Wide<Scalar> entry = is_first ? Wide<Scalar>(unit * (1 + scramble(i) % 64)) : widen(z[i]);
          r[i] = Scalar(entry * magnitude(diagonal[i]));
        });
    precondition(direction, load);
  }

  const Array<Scalar> ghosted = with_ghost_values(matrix.rows(), z);
  const Scalar* all = ghosted.data();
  using Energies = Sums<double, 2>;
  const auto add = KOLA_LAMBDA(Index i, Energies & energies) {
    Wide<Scalar> product = 0;
    for (Offset k = rows.begin(i); k < rows.end(i); ++k) product += widen(rows.values[k]) * widen(all[rows.columns[k]]);
    energies.join({{real_part(inner(widen(z[i]), product)), real_part(inner(widen(z[i]), widen(r[i])))}});
  };
  const auto energies = reduce_over_ranks<Energies>(context, "kola::AMG::compare_energies", rows.rows, add);
  return energies[0] / energies[1];
}

}  // namespace kola::detail
