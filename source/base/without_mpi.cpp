// In a build without MPI, every communicator has one rank.
#include <kola/base/error.hpp>

#include "base/messages.hpp"

namespace kola {

void Communicator::duplicate(const void* /*handle*/, std::size_t /*bytes*/) {
  throw UsageError("this Kola was built without MPI. Configure it with -DKOLA_WITH_MPI=ON.");
}

void Communicator::copy_handle(void* /*handle*/) const {}
Traffic Communicator::traffic() const { return {}; }

namespace detail {

void join_bytes(const Communicator& /*ranks*/, void* /*data*/, std::size_t /*bytes*/, JoinFunction /*join*/) {}
void sum_numbers(const Communicator& /*ranks*/, double* /*numbers*/, int /*count*/) {}
std::vector<GlobalIndex> gather_numbers(const Communicator& /*ranks*/, GlobalIndex number) { return {number}; }
void broadcast_bytes(const Communicator& /*ranks*/, int /*root*/, void* /*data*/, std::size_t /*bytes*/) {}
Mail<char> deliver_bytes(const Communicator& /*ranks*/, const Mail<char>& letters) { return letters; }
bool mpi_reads_device_memory() { return false; }

void send_and_receive(const Communicator& /*ranks*/, const std::vector<Stretch>& /*targets*/, const void* /*from*/,
                      const std::vector<Stretch>& /*sources*/, void* /*to*/, std::size_t /*item_bytes*/,
                      const std::function<void()>& meanwhile) {
  meanwhile();
}

}  // namespace detail
}  // namespace kola
