#pragma once

#include <functional>
#include <kola/base/communicator.hpp>

namespace kola::benchmark {

/// Calls `work` on the first `size` ranks of `world`, which stands for MPI_COMM_WORLD. The others sleep, so that
/// they take no core and no memory bandwidth from it. Collective, as are its errors.
void with_team(const Communicator& world, int size, const std::function<void(const Communicator& team)>& work);

}  // namespace kola::benchmark
