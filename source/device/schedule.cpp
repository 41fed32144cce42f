#include "device/schedule.hpp"

#include <algorithm>

namespace kola::detail {

Schedule::Schedule(const Context& context, std::vector<Index> bounds)
    : bounds_(std::move(bounds)), device_bounds_(upload(context, bounds_)) {}

Schedule Schedule::sequential(const Context& context, Index items) {
  Schedule schedule(context, {0, items});
  schedule.sequential_ = true;
  return schedule;
}

std::vector<Schedule::Wave> Schedule::waves(int first, int end, Direction direction, int threads_per_item) const {
  // Up to this many threads, one worker finishes a stage before a launch could spread it.
  constexpr std::int64_t narrow_threads = 512;
  std::vector<Wave> waves;
  for (int stage = first; stage < end; ++stage) {
    const bool narrow =
        sequential_ || std::int64_t{bounds_[stage + 1] - bounds_[stage]} * threads_per_item <= narrow_threads;
    if (narrow && !waves.empty() && waves.back().narrow) {
      ++waves.back().end_stage;
    } else {
      waves.push_back({stage, stage + 1, narrow});
    }
  }
  if (direction == Direction::backward) std::reverse(waves.begin(), waves.end());
  return waves;
}

}  // namespace kola::detail
