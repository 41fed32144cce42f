// Clocks, and figures over a team of ranks. All are collective, and give every rank the same number.
#pragma once

#include <functional>
#include <kola/base/communicator.hpp>

namespace kola::benchmark {

double largest_on(const Communicator& team, double value);
double sum_on(const Communicator& team, double value);

/// From a barrier until the slowest rank and its device are done.
double seconds_of(const Communicator& team, const std::function<void()>& work);

/// Of one call: the median of five batches of `repeats`, after one call to warm up.
double median_seconds(const Communicator& team, int repeats, const std::function<void()>& work);

/// median_seconds(), with batches of about 20 ms.
double typical_seconds(const Communicator& team, const std::function<void()>& work);

}  // namespace kola::benchmark
