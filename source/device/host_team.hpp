// The teams of team.hpp on host back ends, where each has one lane.
#pragma once

#include <cstddef>

namespace kola::detail {

struct Team {
  static constexpr int lane = 0;
  static constexpr int size = 1;

  void sync() const {}
  Tally tally(bool flag) const { return {0, flag ? 1 : 0}; }

  template <class T>
  T from(const T& value, int /*lane*/) const {
    return value;
  }

  template <class Result>
  Result join(const Result& result) const {
    return result;
  }

  template <class T>
  T sum(const T& term) const {
    return term;
  }

  Index claim(Index* place, Index vacant, Index key) const {
    const Index held = *place;
    *place = held == vacant ? key : held;
    return held;
  }
};

inline constexpr std::int64_t team_items_per_part = 256;

template <class Body>
void for_each_team(const Context& context, const char* label, Offset count, int /*lanes*/, const Body& body) {
  for_range(context, label, 0, count, parts_for(context, count, team_items_per_part),
            [body](Offset i) { body(Team(), i); });
}

template <class Body>
void for_each_team(const Context& context, const char* label, Offset count, int /*lanes*/, std::size_t bytes,
                   const Body& body) {
  constexpr std::size_t cache_lines = 128;
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  const std::size_t stride = (bytes / cache_lines + 1) * cache_lines;
  const auto parts =
      static_cast<int>(smaller<std::size_t>(parts_for(context, count, team_items_per_part), most_bytes / stride + 1));
  const Array<char> scratch(context, parts * stride);
  for_each_part(context, label, parts, [&](int part) {
    const Body local = body;
    char* own = scratch.data() + part * stride;
    std::fill_n(own, bytes, 0);
    const Offset last = part_begin(count, part + 1, parts);
    for (Offset i = part_begin(count, part, parts); i < last; ++i) local(Team(), i, own);
  });
}

}  // namespace kola::detail
