#include "base/messages.hpp"
#include "device/runtime.hpp"
#include "interop/c/handles.hpp"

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

}  // namespace
}  // namespace kola::c

using namespace kola::c;
using kola::detail::space_on;

kola_status kola_context_create(kola_context** context, void* stream) {
  return guarded(__func__,
                 [&](Call&) { create(context, [&] { return kola_context{kola::Context(space_on(stream))}; }); });
}

kola_status kola_context_create_mpi(kola_context** context, void* stream, int communicator) {
  return guarded(__func__, [&](Call&) {
    create(context, [&] {
      const kola::Communicator ranks = from_fortran(communicator);
      return kola_context{
          kola::detail::made_collectively(ranks, [&] { return kola::Context(space_on(stream), ranks); })};
    });
  });
}

kola_status kola_context_destroy(kola_context** context) {
  return guarded(__func__, [&](Call&) { destroy(context); });
}
