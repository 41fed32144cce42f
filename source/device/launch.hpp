// The ways in which Kola launches kernels. There are three implementations: plain Kokkos in kokkos/, host loops in
// host/, and native CUDA in source/cuda/. Each provides, under a `kola::` label:
//
//   for_each(context, label, count, body)               body(i) for each i < count
//   reduce<Result>(context, label, count, term, finish)  term(i, result) for each i, then finish(result) once,
//                                                        on the device
//   sum_in_groups<T>(context, label, groups, term, finish)
//                                                        finish(g, Σ term(g, lane, lanes)) over a few lanes
//   run_wave(context, label, schedule, wave, direction, threads_per_item, body)
//
// Their bodies are functors or KOLA_LAMBDAs. All of them only queue work, obey a HaltScope, and sum in an order that
// never varies between runs.
#pragma once

#include <kola/base/config.hpp>

#include "device/results.hpp"
#include "device/schedule.hpp"

#if KOLA_PLAIN_KOKKOS
#include "device/kokkos/launch.hpp"
#elif KOLA_WITH_CUDA
#include "cuda/launch.hpp"
#else
#include "device/host/launch.hpp"
#endif

namespace kola::detail {

template <class Result>
struct StoreTo {
  Result* place;
  KOKKOS_INLINE_FUNCTION void operator()(const Result& result) const { *place = result; }
};

/// As reduce(), but waits for the context and returns the result.
template <class Result, class Term>
Result reduce_to_host(const Context& context, const char* label, Offset count, const Term& term) {
  void* pinned = context.state().result.data();
  reduce<Result>(context, label, count, term, StoreTo<Result>{static_cast<Result*>(pinned)});
  context.fence();
  return *static_cast<const Result*>(pinned);
}

/// Calls body(item × threads_per_item + lane) for the items of stages `first` up to `end`, a stage at a time.
template <class Body>
void for_each_by_stage(const Context& context, const char* label, const Schedule& schedule, int first, int end,
                       Direction direction, int threads_per_item, const Body& body) {
  for (const Schedule::Wave& wave : schedule.waves(first, end, direction, threads_per_item))
    run_wave(context, label, schedule, wave, direction, threads_per_item, body);
}

template <class T>
void fill(const Context& context, T* items, Offset count, T value) {
  for_each(
      context, "kola::fill", count, KOLA_LAMBDA(Offset i) { items[i] = value; });
}

}  // namespace kola::detail
