// A context of kola::c for a communicator of the MPI that this header is compiled with.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <kola/interop/binding.hpp>
#include <vector>

namespace kola::detail::binding {

/// It must outlive what is made on its context.
class Ranks {
 public:
  Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  ~Ranks() {
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (own_ != MPI_COMM_NULL && has_ended == 0) MPI_Comm_free(&own_);
  }

  /// Starts Kola, with the GPUs dealt to the ranks in turn, and makes the context unless there is one. A Kola that
  /// was built without MPI sends through this one. Collective.
  kola_status open(MPI_Comm ranks) {
    if (context_ != nullptr) return KOLA_SUCCESS;
    int rank = 0;
    int devices = 0;
    kola_transport transport{0, 0, 0, &own_, gather, exchange};
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_rank(ranks, &transport.rank);
    MPI_Comm_size(ranks, &transport.size);
    kola_device_count(&devices);
    if (const kola_status status = start_once(rank % std::max(devices, 1))) return status;
    if (transport.size == 1) return kola_context_create(context_.reset(), nullptr);
    const kola_status status = kola_context_create_mpi(context_.reset(), nullptr, MPI_Comm_c2f(ranks));
    if (status != KOLA_USAGE_ERROR) return status;

    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_dup(ranks, &own_);
    MPI_Comm_split_type(own_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &transport.rank_on_node);
    MPI_Comm_free(&node);
    return kola_context_create_transport(context_.reset(), nullptr, transport);
  }

  kola_context* context() const { return context_; }

 private:
  static int gather(void* user, const void* own, void* all, int bytes) {
    return MPI_Allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, *static_cast<MPI_Comm*>(user));
  }

  static int exchange(void* user, const kola_message* sends, int send_count, const kola_message* receives,
                      int receive_count) {
    MPI_Comm ranks = *static_cast<MPI_Comm*>(user);
    std::vector<MPI_Request> requests(receive_count + send_count);
    for (int k = 0; k < receive_count; ++k)
      MPI_Irecv(receives[k].data, receives[k].bytes, MPI_BYTE, receives[k].rank, 0, ranks, &requests[k]);
    for (int k = 0; k < send_count; ++k)
      MPI_Isend(sends[k].data, sends[k].bytes, MPI_BYTE, sends[k].rank, 0, ranks, &requests[receive_count + k]);
    return MPI_Waitall(receive_count + send_count, requests.data(), MPI_STATUSES_IGNORE);
  }

  MPI_Comm own_ = MPI_COMM_NULL;
  Context context_;
};

}  // namespace kola::detail::binding
