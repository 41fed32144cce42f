// The teams of device/team.hpp in the host loops, where each has one lane.
#pragma once

#include <cstddef>

#include "device/host/launch.hpp"
#include "device/lanes.hpp"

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

/// The threads that `count` items are worth, each with `bytes` of its own.
class PartScratch {
 public:
  PartScratch(const Context& context, Offset count, std::size_t bytes)
      : stride_((bytes / cache_lines + 1) * cache_lines),
        parts_(static_cast<int>(
            smaller<std::size_t>(parts_for(context, count, team_items_per_part), most_bytes / stride_ + 1))),
        memory_(context, parts_ * stride_) {}

  int parts() const { return parts_; }

  char* cleared(int part) const {
    char* own = memory_.data() + part * stride_;
    std::fill_n(own, stride_, 0);
    return own;
  }

 private:
  static constexpr std::size_t cache_lines = 128;
  static constexpr std::size_t most_bytes = std::size_t{1} << 30;

  std::size_t stride_;
  int parts_;
  Array<char> memory_;
};

template <class Body>
void for_each_team(const Context& context, const char* label, Offset count, int /*lanes*/, std::size_t bytes,
                   const Body& body) {
  const PartScratch scratch(context, count, bytes);
  for_each_stretch(context, label, count, scratch.parts(), [&](int part, Offset begin, Offset end) {
    const Body local = body;
    char* own = scratch.cleared(part);
    for (Offset i = begin; i < end; ++i) local(Team(), i, own);
  });
}

}  // namespace kola::detail
