// The launches of device/launch.hpp as host loops: each thread gets one contiguous range and a plain loop.
#pragma once

#include <algorithm>
#include <cstdint>
#include <new>

#include "device/context_state.hpp"
#include "device/macros.hpp"
#include "device/schedule.hpp"

namespace kola::detail {

using PartFunction = void (*)(const void* closure, int part);

int host_threads(const Context& context);

/// Calls part(closure, p) for each p < parts, on the threads of the context.
void run_parts(const Context& context, const char* label, int parts, PartFunction part, const void* closure);

inline bool is_halted(const Context& context) { return context.state().halt != nullptr && *context.state().halt != 0; }

/// How many threads `count` items are worth.
inline int parts_for(const Context& context, std::int64_t count, std::int64_t items_per_part = 2048) {
  const int most = std::min(host_threads(context), most_partials);
  return static_cast<int>(std::clamp<std::int64_t>(count / items_per_part, 1, most));
}

template <class Part>
void for_each_part(const Context& context, const char* label, int parts, const Part& part) {
  const PartFunction call = [](const void* closure, int index) { (*static_cast<const Part*>(closure))(index); };
  run_parts(context, label, parts, call, &part);
}

inline Offset part_begin(Offset count, int part, int parts) {
  return static_cast<Offset>(std::int64_t{count} * part / parts);
}

/// Calls work(part, begin, end) for each of `parts` contiguous ranges of `count` items.
template <class Work>
void for_each_stretch(const Context& context, const char* label, Offset count, int parts, const Work& work) {
  for_each_part(context, label, parts,
                [&](int part) { work(part, part_begin(count, part, parts), part_begin(count, part + 1, parts)); });
}

template <class Body>
void for_range(const Context& context, const char* label, Offset begin, Offset end, int parts, const Body& body) {
  for_each_part(context, label, parts, [&](int part) {
    const Body local = body;  // a copy, so that the compiler knows that no store changes its members
    const Offset last = begin + part_begin(end - begin, part + 1, parts);
    for (Offset i = begin + part_begin(end - begin, part, parts); i < last; ++i) local(i);
  });
}

template <class Body>
void for_each(const Context& context, const char* label, Offset count, const Body& body) {
  for_range(context, label, 0, count, parts_for(context, count), body);
}

template <class Result, class Term, class Finish>
void reduce(const Context& context, const char* label, Offset count, const Term& term, const Finish& finish) {
  static_assert(sizeof(Result) <= largest_result);
  if (is_halted(context)) return;
  auto* partials = static_cast<Result*>(context.state().partials);
  const int parts = parts_for(context, count);
  for_each_part(context, label, parts, [&](int part) {
    const Term local = term;
    const Offset last = part_begin(count, part + 1, parts);
    Result partial;
    for (Offset i = part_begin(count, part, parts); i < last; ++i) local(i, partial);
    new (partials + part) Result(partial);
  });
  for (int part = 1; part < parts; ++part) partials[0].join(partials[part]);
  finish(partials[0]);
}

template <class T, class Term, class Finish>
void sum_in_groups(const Context& context, const char* label, Offset groups, const Term& term, const Finish& finish) {
  for_range(context, label, 0, groups, parts_for(context, groups, 16),
            [=](Offset group) { finish(group, term(group, 0, 1)); });
}

template <class Body>
void run_wave(const Context& context, const char* label, const Schedule& schedule, const Schedule::Wave& wave,
              Direction direction, int threads_per_item, const Body& body) {
  const Offset begin = Offset{schedule.bounds()[wave.first_stage]} * threads_per_item;
  const Offset end = Offset{schedule.bounds()[wave.end_stage]} * threads_per_item;
  const Offset origin = direction == Direction::forward ? begin : end - 1;
  const Offset step = direction == Direction::forward ? 1 : -1;
  for_range(context, label, 0, end - begin, wave.narrow ? 1 : parts_for(context, end - begin, 256),
            [=](Offset i) { body(origin + step * i); });
}

/// Reads data that will not be needed again soon.
template <class T>
T load_once(const T* place) {
  return *place;
}

/// Fetches what a loop over an array will read a little after `place`. The hardware does so too, but it stops at the
/// end of each page.
template <Direction direction = Direction::forward>
void read_ahead(const void* place) {
  constexpr std::ptrdiff_t bytes = direction == Direction::forward ? 2048 : -2048;
  __builtin_prefetch(reinterpret_cast<const void*>(  // NOLINT(performance-no-int-to-ptr): it may lie past the array
      reinterpret_cast<std::uintptr_t>(place) + bytes));
}

}  // namespace kola::detail
