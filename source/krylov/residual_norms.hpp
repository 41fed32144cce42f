// The passes over a residual from which ConvergenceTest decides. Those that return norms are collective.
#pragma once

#include "operator/row_kinds.hpp"
#include "parallel/reductions.hpp"

namespace kola::detail {

template <int count>
struct Norms {
  Norm norms[count];

  KOKKOS_INLINE_FUNCTION Norm& operator[](int i) { return norms[i]; }
  double value(int i) const { return norms[i].value(); }
  KOKKOS_INLINE_FUNCTION void join(const Norms& other) {
    for (int i = 0; i < count; ++i) norms[i].join(other.norms[i]);
  }
};

template <class Scalar>
Norms<2> norms_of_both(const Partition& partition, const Scalar* u, const Scalar* v) {
  const auto add = KOLA_LAMBDA(Offset i, Norms<2> & norms) {
    norms[0].add(widen(u[i]));
    norms[1].add(widen(v[i]));
  };
  return reduce_over_ranks<Norms<2>>(partition.context(), "kola::Solver::measure_input", partition.locally_owned_size(),
                                     add);
}

struct ResidualNorms {
  Norm unsolved, solved,
      empty;             ///< Of r: in the rows left to solve, the fixed rows at their floors, and the empty rows.
  Norm floor, solution;  ///< In the free rows.

  KOKKOS_INLINE_FUNCTION void join(const ResidualNorms& other) {
    unsolved.join(other.unsolved);
    solved.join(other.solved);
    empty.join(other.empty);
    floor.join(other.floor);
    solution.join(other.solution);
  }
};

/// Also clears `r` where no iteration could lower it: in empty rows, and in fixed rows that are solved to rounding.
template <class Scalar>
ResidualNorms residual_norms(const Partition& partition, RowKinds::Lookup kinds, Scalar* r, const double* floors,
                             const Scalar* x) {
  const auto add = KOLA_LAMBDA(Offset i, ResidualNorms & norms) {
    const RowKind kind = kinds[i];
    const Wide<Scalar> residual = widen(r[i]);
    // The factor of zero lets a NaN or an infinity through.
    norms.solution.add(widen(x[i]) * (kind == RowKind::free ? 1.0 : 0.0));
    if (kind == RowKind::free) norms.floor.add(floors[i]);
    if (kind == RowKind::empty) {
      norms.empty.add(residual);
    } else if (kind != RowKind::free && magnitude(residual) <= 2 * floors[i]) {
      norms.solved.add(residual);
    } else {
      return norms.unsolved.add(residual);
    }
    r[i] = 0;
  };
  return reduce_over_ranks<ResidualNorms>(partition.context(), "kola::Solver::measure", partition.locally_owned_size(),
                                          add);
}

/// ‖max(|r| − floors, 0)‖, and the norm of r in the rows where |r| exceeds the floor.
template <class Scalar>
Norms<2> norms_above_floors(const Partition& partition, const Scalar* r, const double* floors) {
  const auto add = KOLA_LAMBDA(Offset i, Norms<2> & norms) {
    const double size = magnitude(r[i]);
    if (size <= floors[i]) return;
    norms[0].add(size - floors[i]);
    norms[1].add(size);
  };
  return reduce_over_ranks<Norms<2>>(partition.context(), "kola::Solver::measure_excess",
                                     partition.locally_owned_size(), add);
}

/// ‖r / σ‖ and, unless `floors` is null, ‖max(|r| − floors, 0) / σ‖, with σ the sensitivities.
template <class Scalar>
Norms<2> scaled_norms(const Partition& partition, const Scalar* r, const double* floors, const double* sensitivities) {
  const auto add = KOLA_LAMBDA(Offset i, Norms<2> & norms) {
    if (sensitivities[i] == 0) return;
    norms[0].add(magnitude(r[i]) / sensitivities[i]);
    if (floors != nullptr) norms[1].add(larger(magnitude(r[i]) - floors[i], 0.0) / sensitivities[i]);
  };
  return reduce_over_ranks<Norms<2>>(partition.context(), "kola::Solver::measure_scaled",
                                     partition.locally_owned_size(), add);
}

template <class Scalar>
void clear_below_floors(const Partition& partition, Scalar* r, const double* floors) {
  for_each(
      partition.context(), "kola::Solver::clear_rounding", partition.locally_owned_size(), KOLA_LAMBDA(Offset i) {
        if (magnitude(r[i]) <= floors[i]) r[i] = 0;
      });
}

}  // namespace kola::detail
