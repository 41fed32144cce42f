#pragma once

#include "parallel/reductions.hpp"

namespace kola::detail {

/// Leaves at `place`, on the device, a power of two that brings this rank's `vector` near 1. If `is_shared`, it is the
/// same on all ranks, and the call is collective.
template <class Scalar>
const double* find_normalization(const Context& context, const Scalar* vector, Index size, bool is_shared,
                                 double* place) {
  const auto add = KOLA_LAMBDA(Offset i, Largest & largest) { largest.add(magnitude(vector[i])); };
  const auto store = KOLA_LAMBDA(const Largest& largest) { *place = normalizer(largest.value); };
  if (is_shared) {
    reduce_over_ranks<Largest>(context, "kola::find_normalization", size, add, store);
  } else {
    reduce<Largest>(context, "kola::find_normalization", size, add, store);
  }
  return place;
}

}  // namespace kola::detail
