#pragma once

#include <functional>
#include <kola/base/communicator.hpp>

namespace kola::benchmark {

/// For a peer that needs MPI even where no launcher started it. cli::Launch ends it either way.
void start_mpi();

/// Calls `work` on the first `size` ranks of `world`, which stands for MPI_COMM_WORLD. The others sleep, so that
/// they take no core and no memory bandwidth from it. Collective, as are its errors.
void with_team(const Communicator& world, int size, const std::function<void(const Communicator& team)>& work);

}  // namespace kola::benchmark
