#include "teams.hpp"

#include <mpi.h>

#include <chrono>
#include <exception>
#include <thread>

#include "base/messages.hpp"

namespace kola::benchmark {
namespace {

/// MPI_Barrier would spin.
void sleep_until_all_arrive() {
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
  for (int arrived = 0; arrived == 0; MPI_Test(&barrier, &arrived, MPI_STATUS_IGNORE))
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

}  // namespace

void start_mpi() {
  int started = 0;
  MPI_Initialized(&started);
  int provided = 0;
  if (started == 0) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
}

void with_team(const Communicator& world, int size, const std::function<void(const Communicator& team)>& work) {
  MPI_Comm members = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world.rank() < size ? 0 : MPI_UNDEFINED, 0, &members);
  std::exception_ptr failure;
  if (members != MPI_COMM_NULL) {
    try {
      work(Communicator(members));
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    MPI_Comm_free(&members);
  }
  sleep_until_all_arrive();
  detail::collectively(world, [&] {
    if (failure) std::rethrow_exception(failure);
  });
}

}  // namespace kola::benchmark
