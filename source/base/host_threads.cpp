#include "base/host_threads.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include <pthread.h>

namespace kola::detail {
namespace {

bool has_been_forked = false;
const int fork_watch = pthread_atfork(nullptr, nullptr, [] { has_been_forked = true; });

/// As Open MPI, MPICH and Slurm tell it.
int ranks_on_this_machine() {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "SLURM_STEP_TASKS_PER_NODE"})
    if (const char* count = std::getenv(name)) return std::atoi(count);
  return 1;
}

}  // namespace

std::optional<int> threads_of_rank() {
  const int ranks = ranks_on_this_machine();
  if (ranks <= 1 || std::getenv("OMP_NUM_THREADS") != nullptr || std::getenv("KOKKOS_NUM_THREADS") != nullptr)
    return std::nullopt;
  // The launcher may use fewer cores than the machine has, and may have bound this rank to fewer than its share.
  const auto cores_of = [](pid_t process) {
    cpu_set_t cores;
    return sched_getaffinity(process, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  };
  return std::clamp(cores_of(getppid()) / ranks, 1, cores_of(0));
}

bool is_forked_child() { return fork_watch == 0 && has_been_forked; }

}  // namespace kola::detail
