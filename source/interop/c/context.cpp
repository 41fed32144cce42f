#include "base/messages.hpp"
#include "device/context_state.hpp"
#include "device/runtime.hpp"
#include "interop/c/arrays.hpp"
#include "interop/c/handles.hpp"
#include "interop/c/transport.hpp"

#if KOLA_WITH_MPI
#include <mpi.h>
#endif

namespace kola::c {
namespace {

Communicator from_fortran(int handle) {
#if KOLA_WITH_MPI
  // The conversion aborts unless MPI is running, and may give zero for a number that stands for nothing.
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  MPI_Comm ranks = started != 0 && ended == 0 ? MPI_Comm_f2c(handle) : MPI_COMM_NULL;
  if (ranks == MPI_Comm()) throw UsageError("", handle, " is no communicator. From C, pass MPI_Comm_c2f(comm).");
  return Communicator(ranks);
#else
  return Communicator(handle);
#endif
}

kola_context shared_context(void* stream, const Communicator& ranks) {
  return {detail::made_collectively(ranks, [&] { return Context(detail::space_on(stream), ranks); })};
}

void copy_array(const Context& context, const kola_array& to, const kola_array& from) {
  check_array(from, "the source");
  check_array(to, "the destination", from.type, from.size);
  const bool is_narrow = from.type == KOLA_FLOAT || from.type == KOLA_INT32;
  const std::size_t item_bytes = is_narrow ? 4 : from.type == KOLA_COMPLEX ? 16 : 8;
  detail::copy_bytes(context, const_cast<void*>(to.data), from.data, from.size * item_bytes);
  context.fence();
}

}  // namespace
}  // namespace kola::c

using namespace kola::c;
using kola::detail::space_on;

kola_status kola_context_create(kola_context** context, void* stream) {
  return guarded(__func__,
                 [&](Call&) { create(context, [&] { return kola_context{kola::Context(space_on(stream))}; }); });
}

kola_status kola_context_create_mpi(kola_context** context, void* stream, int communicator) {
  return guarded(__func__,
                 [&](Call&) { create(context, [&] { return shared_context(stream, from_fortran(communicator)); }); });
}

kola_status kola_context_create_transport(kola_context** context, void* stream, kola_transport transport) {
  return guarded(__func__, [&](Call&) { create(context, [&] { return shared_context(stream, connect(transport)); }); });
}

kola_status kola_context_copy(kola_context* context, kola_array to, kola_array from) {
  return guarded(__func__, [&](Call&) { copy_array(look_up(context).context, to, from); });
}

kola_status kola_context_follow(kola_context* context, kola_context* other) {
  return guarded(__func__, [&](Call&) { kola::detail::follow(look_up(context).context, look_up(other).context); });
}

kola_status kola_context_wait(kola_context* context) {
  return guarded(__func__, [&](Call&) { look_up(context).context.fence(); });
}

kola_status kola_context_release_memory(kola_context* context) {
  return guarded(__func__, [&](Call&) { look_up(context).context.release_unused_memory(); });
}

kola_status kola_context_destroy(kola_context** context) {
  return guarded(__func__, [&](Call&) { destroy(context); });
}
