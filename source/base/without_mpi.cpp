#include <kola/base/error.hpp>

#include "base/messages.hpp"

namespace kola {

void Communicator::duplicate(const void* /*handle*/, std::size_t /*bytes*/) {
  throw UsageError("this Kola was built without MPI. Configure it with -DKOLA_WITH_MPI=ON.");
}

void Communicator::copy_handle(void* /*handle*/) const {}

bool detail::mpi_reads_device_memory() { return false; }

}  // namespace kola
