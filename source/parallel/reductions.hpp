// Reductions over all ranks. On one rank they are those of device/launch.hpp; on several, each waits for
// the context and costs one MPI reduction.
#pragma once

#include "base/messages.hpp"
#include "device/launch.hpp"

namespace kola::detail {

/// As reduce_to_host().
template <class Result, class Term>
Result reduce_over_ranks(const Context& context, const char* label, Offset count, const Term& term) {
  return join_across(context.communicator(), reduce_to_host<Result>(context, label, count, term));
}

template <class Result, class Finish>
struct FinishWith {
  Result result;
  Finish finish;
  KOKKOS_INLINE_FUNCTION void operator()(Offset /*thread*/) const { finish(result); }
};

/// As reduce().
template <class Result, class Term, class Finish>
void reduce_over_ranks(const Context& context, const char* label, Offset count, const Term& term,
                       const Finish& finish) {
  if (context.communicator().size() == 1) return reduce<Result>(context, label, count, term, finish);
  for_each(context, label, 1,
           FinishWith<Result, Finish>{reduce_over_ranks<Result>(context, label, count, term), finish});
}

/// Replaces `count` doubles or Complex numbers on the device by their sums over the ranks.
template <class Number>
void sum_over_ranks(const Context& context, Number* numbers, int count) {
  if (context.communicator().size() == 1) return;
  const std::size_t bytes = count * sizeof(Number);
  void* pinned = context.state().result.data();
  copy_bytes(context, pinned, numbers, bytes);
  context.fence();
  sum_numbers(context.communicator(), static_cast<double*>(pinned), static_cast<int>(bytes / sizeof(double)));
  copy_bytes(context, numbers, pinned, bytes);
}

}  // namespace kola::detail
