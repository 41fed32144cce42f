#include <mpi.h>

#include <kola/base/error.hpp>

#include "base/transport.hpp"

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

class MpiTransport final : public Transport {
 public:
  ~MpiTransport() override {
    if (!mpi_is_running()) return;
    for (auto& [bytes, type] : types_) MPI_Type_free(&type);
    if (join_ != MPI_OP_NULL) MPI_Op_free(&join_);
    if (handle_ != MPI_COMM_NULL) MPI_Comm_free(&handle_);
  }

  void open(MPI_Comm original) {
    check_mpi(MPI_Comm_dup(original, &handle_), "duplicating a communicator");
    check_mpi(MPI_Comm_set_errhandler(handle_, MPI_ERRORS_RETURN), "duplicating a communicator");
    check_mpi(MPI_Op_create(apply_join, 0, &join_), "making an operation");
  }

  int rank_on_node() const {
    const char* const action = "finding this machine's ranks";
    MPI_Comm node = MPI_COMM_NULL;
    int rank = 0;
    check_mpi(MPI_Comm_split_type(handle_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node), action);
    check_mpi(MPI_Comm_rank(node, &rank), action);
    check_mpi(MPI_Comm_free(&node), action);
    return rank;
  }

  const void* mpi_handle() const override { return &handle_; }

  void join(void* data, std::size_t bytes, JoinFunction function) override {
    if (types_.count(bytes) == 0) {
      MPI_Datatype type = MPI_DATATYPE_NULL;
      check_mpi(MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &type), "making a type");
      check_mpi(MPI_Type_commit(&type), "making a type");
      types_[bytes] = type;
    }
    current_join = function;
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, data, 1, types_[bytes], join_, handle_), "reducing");
  }

  void sum(double* numbers, int count) override {
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, numbers, count, MPI_DOUBLE, MPI_SUM, handle_), "summing");
  }

  void gather(const void* own, void* all, int bytes) override {
    check_mpi(MPI_Allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, handle_), "gathering");
  }

  void broadcast(int root, void* data, int bytes) override {
    check_mpi(MPI_Bcast(data, bytes, MPI_BYTE, root, handle_), "broadcasting");
  }

  // The nonblocking consensus of Hoefler, Siebert and Lumsdaine (PPoPP 2010): a rank joins a barrier once its own
  // letters have been received, and takes in letters until the barrier completes.
  Mail<char> deliver(const Mail<char>& letters) override {
    // A rank can be one delivery ahead of another, but not two.
    is_odd_delivery_ = !is_odd_delivery_;
    const int tag = is_odd_delivery_ ? first_mail_tag : second_mail_tag;
    requests_.clear();
    std::map<int, std::uint64_t> lengths;
    for (const auto& [rank, bytes] : letters) {
      if (bytes.size() >= piece_bytes) {
        const std::uint64_t& length = lengths[rank] = bytes.size();
        check_mpi(MPI_Isend(&length, 1, MPI_UINT64_T, rank, length_tag, handle_, &requests_.emplace_back()), "sending");
      }
      send(MPI_Issend, bytes.data(), bytes.size(), rank, tag);
    }

    Mail<char> received;
    MPI_Request barrier = MPI_REQUEST_NULL;
    for (int sent = 0, finished = 0; finished == 0;) {
      int waiting = 0;
      MPI_Status status;
      check_mpi(MPI_Iprobe(MPI_ANY_SOURCE, tag, handle_, &waiting, &status), "looking for messages");
      if (waiting != 0) {
        received[status.MPI_SOURCE] = receive_letter(status);
      } else if (sent != 0) {
        check_mpi(MPI_Test(&barrier, &finished, MPI_STATUS_IGNORE), "waiting for all ranks");
      } else {
        check_mpi(MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &sent, MPI_STATUSES_IGNORE),
                  "sending");
        if (sent != 0) check_mpi(MPI_Ibarrier(handle_, &barrier), "waiting for all ranks");
      }
    }
    return received;
  }

  void send_and_receive(const std::vector<Stretch>& targets, const char* from, const std::vector<Stretch>& sources,
                        char* to, std::size_t item_bytes, const std::function<void()>& meanwhile) override {
    requests_.clear();
    for (const Stretch& source : sources)
      for_each_piece(source.count * item_bytes, [&](std::size_t first, int count) {
        check_mpi(MPI_Irecv(to + source.first * item_bytes + first, count, MPI_BYTE, source.rank, halo_tag, handle_,
                            &requests_.emplace_back()),
                  "receiving");
      });
    for (const Stretch& target : targets)
      send(MPI_Isend, from + target.first * item_bytes, target.count * item_bytes, target.rank, halo_tag);
    meanwhile();
    check_mpi(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE), "exchanging");
  }

 private:
  /// Starts to send with MPI_Isend or MPI_Issend, and adds to the requests. MPI keeps the pieces in order.
  template <class Start>
  void send(Start start, const char* data, std::size_t bytes, int rank, int tag) {
    for_each_piece(bytes, [&](std::size_t first, int count) {
      check_mpi(start(data + first, count, MPI_BYTE, rank, tag, handle_, &requests_.emplace_back()), "sending");
    });
  }

  /// Receives the letter whose first piece a probe has found. If that piece is full, its sender tells the length.
  std::vector<char> receive_letter(const MPI_Status& probed) const {
    const int rank = probed.MPI_SOURCE;
    int first_piece = 0;
    MPI_Get_count(&probed, MPI_BYTE, &first_piece);
    std::uint64_t length = first_piece;
    if (length == piece_bytes)
      check_mpi(MPI_Recv(&length, 1, MPI_UINT64_T, rank, length_tag, handle_, MPI_STATUS_IGNORE), "receiving");
    std::vector<char> letter(length);
    for_each_piece(length, [&](std::size_t first, int count) {
      check_mpi(MPI_Recv(letter.data() + first, count, MPI_BYTE, rank, probed.MPI_TAG, handle_, MPI_STATUS_IGNORE),
                "receiving");
    });
    return letter;
  }

  MPI_Comm handle_ = MPI_COMM_NULL;
  MPI_Op join_ = MPI_OP_NULL;
  std::map<std::size_t, MPI_Datatype> types_;
  std::vector<MPI_Request> requests_;
  bool is_odd_delivery_ = false;
};

}  // namespace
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

  const auto transport = std::make_shared<detail::MpiTransport>();
  transport->open(original);
  rank_on_node_ = transport->rank_on_node();
  transport_ = transport;
}

void Communicator::copy_handle(void* handle) const {
  if (detail::has_own_mpi(*this))
    *static_cast<MPI_Comm*>(handle) = *static_cast<const MPI_Comm*>(transport_->mpi_handle());
}

}  // namespace kola
