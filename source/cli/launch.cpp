#include "cli/launch.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <kola/base/config.hpp>
#include <thread>

#include "base/stopwatch.hpp"

#if KOLA_WITH_MPI
#include <mpi.h>
#endif

namespace kola::cli {
namespace {

void print_failure(const char* program, const char* message) { std::cerr << program << ": " << message << '\n'; }

}  // namespace

#if KOLA_WITH_MPI

Launch::Launch() {
  const std::array<const char*, 3> launcher_variables = {"OMPI_COMM_WORLD_SIZE", "PMI_RANK", "PMIX_RANK"};
  if (std::none_of(launcher_variables.begin(), launcher_variables.end(),
                   [](const char* name) { return std::getenv(name) != nullptr; }))
    return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  ranks_ = Communicator(MPI_COMM_WORLD);
}

Launch::~Launch() {
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0) return;
  // A launcher ends all ranks once one exits with a failure, which must not cut off what rank 0 prints.
  MPI_Barrier(MPI_COMM_WORLD);
  ranks_ = {};
  MPI_Finalize();
}

int Launch::fail(int status, const char* program, const char* message) const {
  constexpr double timeout_seconds = 20;  // an arbitrary wait for the other ranks to fail too
  int agreed = ranks_.rank() == 0 ? status : 0;
  if (ranks_.size() > 1) {
    // Kola's own messages use a duplicate, so this reduction can match no other.
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &agreed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, &request);
    const detail::Stopwatch stopwatch;
    int all_failed = 0;
    while (all_failed == 0 && stopwatch.seconds() < timeout_seconds) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      MPI_Test(&request, &all_failed, MPI_STATUS_IGNORE);
    }
    if (all_failed == 0) {
      print_failure(program, message);
      MPI_Abort(MPI_COMM_WORLD, status);
    }
  }
  if (ranks_.rank() == 0) print_failure(program, message);
  return agreed;
}

#else

Launch::Launch() = default;
Launch::~Launch() = default;

int Launch::fail(int status, const char* program, const char* message) const {
  print_failure(program, message);
  return status;
}

#endif

}  // namespace kola::cli
