#include <mpi.h>

#include <algorithm>
#include <kola/base/error.hpp>

#include "base/messages.hpp"

namespace kola {
namespace detail {
namespace {

void check_mpi(int status, const char* action) {
  if (status == MPI_SUCCESS) return;
  std::string text(MPI_MAX_ERROR_STRING, '\0');
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw Error("MPI failed while ", action, ": ", text.substr(0, length));
}

bool mpi_is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

/// Calls transfer(first byte, bytes) for each piece of a message. An empty message is one empty piece.
template <class Transfer>
void for_each_piece(std::size_t bytes, const Transfer& transfer) {
  std::size_t first = 0;
  do {
    transfer(first, static_cast<int>(std::min(bytes - first, piece_bytes)));
    first += piece_bytes;
  } while (first < bytes);
}

/// MPI passes an operation no state, so the join in progress waits here.
thread_local JoinFunction current_join = nullptr;

void apply_join(void* earlier, void* later, int* /*count*/, MPI_Datatype* type) {
  int bytes = 0;
  MPI_Type_size(*type, &bytes);
  std::vector<char> joined(static_cast<char*>(earlier), static_cast<char*>(earlier) + bytes);
  current_join(joined.data(), later);
  std::memcpy(later, joined.data(), joined.size());
}

enum Tag { halo_tag, first_mail_tag, second_mail_tag, length_tag };

}  // namespace

struct CommunicatorState {
  CommunicatorState() = default;
  CommunicatorState(const CommunicatorState&) = delete;
  CommunicatorState& operator=(const CommunicatorState&) = delete;

  ~CommunicatorState() {
    if (!mpi_is_running()) return;
    for (auto& [bytes, type] : types) MPI_Type_free(&type);
    if (join != MPI_OP_NULL) MPI_Op_free(&join);
    if (handle != MPI_COMM_NULL) MPI_Comm_free(&handle);
  }

  /// Counts an operation among all ranks.
  MPI_Comm all() {
    ++traffic.reductions;
    return handle;
  }

  /// Starts to send with MPI_Isend or MPI_Issend, and adds to `requests`. MPI keeps the pieces in order.
  template <class Start>
  void send(Start start, const char* data, std::size_t bytes, int rank, int tag) {
    ++traffic.messages;
    traffic.bytes += static_cast<std::int64_t>(bytes);
    for_each_piece(bytes, [&](std::size_t first, int count) {
      check_mpi(start(data + first, count, MPI_BYTE, rank, tag, handle, &requests.emplace_back()), "sending");
    });
  }

  /// Receives the letter whose first piece a probe has found. If that piece is full, its sender tells the length.
  std::vector<char> receive_letter(const MPI_Status& probed) const {
    const int rank = probed.MPI_SOURCE;
    int first_piece = 0;
    MPI_Get_count(&probed, MPI_BYTE, &first_piece);
    std::uint64_t length = first_piece;
    if (length == piece_bytes)
      check_mpi(MPI_Recv(&length, 1, MPI_UINT64_T, rank, length_tag, handle, MPI_STATUS_IGNORE), "receiving");
    std::vector<char> letter(length);
    for_each_piece(length, [&](std::size_t first, int count) {
      check_mpi(MPI_Recv(letter.data() + first, count, MPI_BYTE, rank, probed.MPI_TAG, handle, MPI_STATUS_IGNORE),
                "receiving");
    });
    return letter;
  }

  MPI_Comm handle = MPI_COMM_NULL;
  MPI_Op join = MPI_OP_NULL;
  std::map<std::size_t, MPI_Datatype> types;
  std::vector<MPI_Request> requests;
  bool odd_delivery = false;
  Traffic traffic;
};

void join_bytes(const Communicator& ranks, void* data, std::size_t bytes, JoinFunction join) {
  if (ranks.size() == 1) return;
  CommunicatorState& state = *ranks.state();
  if (state.types.count(bytes) == 0) {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    check_mpi(MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &type), "making a type");
    check_mpi(MPI_Type_commit(&type), "making a type");
    state.types[bytes] = type;
  }
  current_join = join;
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, data, 1, state.types[bytes], state.join, state.all()), "reducing");
}

void sum_numbers(const Communicator& ranks, double* numbers, int count) {
  if (ranks.size() > 1)
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, numbers, count, MPI_DOUBLE, MPI_SUM, ranks.state()->all()), "summing");
}

std::vector<GlobalIndex> gather_numbers(const Communicator& ranks, GlobalIndex number) {
  std::vector<GlobalIndex> numbers(ranks.size(), number);
  if (ranks.size() > 1)
    check_mpi(MPI_Allgather(&number, 1, MPI_INT64_T, numbers.data(), 1, MPI_INT64_T, ranks.state()->all()),
              "gathering");
  return numbers;
}

void broadcast_bytes(const Communicator& ranks, int root, void* data, std::size_t bytes) {
  if (ranks.size() == 1) return;
  for_each_piece(bytes, [&](std::size_t first, int count) {
    check_mpi(MPI_Bcast(static_cast<char*>(data) + first, count, MPI_BYTE, root, ranks.state()->all()), "broadcasting");
  });
}

// The nonblocking consensus of Hoefler, Siebert and Lumsdaine (PPoPP 2010): a rank joins a barrier once its own
// letters have been received, and takes in letters until the barrier completes.
Mail<char> deliver_bytes(const Communicator& ranks, const Mail<char>& letters) {
  if (ranks.size() == 1) return letters;
  CommunicatorState& state = *ranks.state();
  // A rank can be one delivery ahead of another, but not two.
  state.odd_delivery = !state.odd_delivery;
  const int tag = state.odd_delivery ? first_mail_tag : second_mail_tag;
  std::vector<MPI_Request>& sends = state.requests;
  sends.clear();
  std::map<int, std::uint64_t> lengths;
  for (const auto& [rank, bytes] : letters) {
    if (bytes.size() >= piece_bytes) {
      const std::uint64_t& length = lengths[rank] = bytes.size();
      check_mpi(MPI_Isend(&length, 1, MPI_UINT64_T, rank, length_tag, state.handle, &sends.emplace_back()), "sending");
    }
    state.send(MPI_Issend, bytes.data(), bytes.size(), rank, tag);
  }

  Mail<char> received;
  MPI_Request barrier = MPI_REQUEST_NULL;
  for (int sent = 0, finished = 0; finished == 0;) {
    int waiting = 0;
    MPI_Status status;
    check_mpi(MPI_Iprobe(MPI_ANY_SOURCE, tag, state.handle, &waiting, &status), "looking for messages");
    if (waiting != 0) {
      received[status.MPI_SOURCE] = state.receive_letter(status);
    } else if (sent != 0) {
      check_mpi(MPI_Test(&barrier, &finished, MPI_STATUS_IGNORE), "waiting for all ranks");
    } else {
      check_mpi(MPI_Testall(static_cast<int>(sends.size()), sends.data(), &sent, MPI_STATUSES_IGNORE), "sending");
      if (sent != 0) check_mpi(MPI_Ibarrier(state.all(), &barrier), "waiting for all ranks");
    }
  }
  return received;
}

void send_and_receive(const Communicator& ranks, const std::vector<Stretch>& targets, const void* from,
                      const std::vector<Stretch>& sources, void* to, std::size_t item_bytes,
                      const std::function<void()>& meanwhile) {
  if (ranks.size() == 1) return meanwhile();
  CommunicatorState& state = *ranks.state();
  state.requests.clear();
  for (const Stretch& source : sources)
    for_each_piece(source.count * item_bytes, [&](std::size_t first, int count) {
      check_mpi(MPI_Irecv(static_cast<char*>(to) + source.first * item_bytes + first, count, MPI_BYTE, source.rank,
                          halo_tag, state.handle, &state.requests.emplace_back()),
                "receiving");
    });
  for (const Stretch& target : targets)
    state.send(MPI_Isend, static_cast<const char*>(from) + target.first * item_bytes, target.count * item_bytes,
               target.rank, halo_tag);
  meanwhile();
  check_mpi(MPI_Waitall(static_cast<int>(state.requests.size()), state.requests.data(), MPI_STATUSES_IGNORE),
            "exchanging");
}

}  // namespace detail

void Communicator::duplicate(const void* handle, std::size_t bytes) {
  using detail::check_mpi;
  MPI_Comm original = MPI_COMM_NULL;
  if (bytes == sizeof(MPI_Comm))
    original = *static_cast<const MPI_Comm*>(handle);  // NOLINT(bugprone-sizeof-expression)
  if (!detail::mpi_is_running()) throw UsageError("MPI is not running. Call MPI_Init before making a Communicator.");
  if (original == MPI_COMM_NULL || original == MPI_Comm())
    throw UsageError("a Communicator needs an MPI_Comm that this rank belongs to.");
  int joins_two_groups = 0;
  check_mpi(MPI_Comm_test_inter(original, &joins_two_groups), "reading a communicator");
  if (joins_two_groups != 0)
    throw UsageError(
        "a Communicator needs one group of ranks, but this is an intercommunicator. Pass this rank's "
        "own group, or join both with MPI_Intercomm_merge.");
  check_mpi(MPI_Comm_rank(original, &rank_), "reading a communicator");
  check_mpi(MPI_Comm_size(original, &size_), "reading a communicator");
  if (size_ == 1) return;

  state_ = std::make_shared<detail::CommunicatorState>();
  check_mpi(MPI_Comm_dup(original, &state_->handle), "duplicating a communicator");
  check_mpi(MPI_Comm_set_errhandler(state_->handle, MPI_ERRORS_RETURN), "duplicating a communicator");
  check_mpi(MPI_Op_create(detail::apply_join, 0, &state_->join), "making an operation");
  MPI_Comm node = MPI_COMM_NULL;
  check_mpi(MPI_Comm_split_type(state_->handle, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node),
            "finding this machine's ranks");
  check_mpi(MPI_Comm_rank(node, &rank_on_node_), "finding this machine's ranks");
  check_mpi(MPI_Comm_free(&node), "finding this machine's ranks");
}

void Communicator::copy_handle(void* handle) const {
  if (state_) *static_cast<MPI_Comm*>(handle) = state_->handle;
}

Traffic Communicator::traffic() const { return state_ ? state_->traffic : Traffic(); }

}  // namespace kola
