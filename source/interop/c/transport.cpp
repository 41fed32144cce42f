// All of Kola's communication, from the two functions of a kola_transport.
#include "interop/c/transport.hpp"

#include "base/transport.hpp"
#include "interop/c/boundary.hpp"

namespace kola::c {
namespace {

using detail::Mail;
using detail::Stretch;

class Messages {
 public:
  void add(int rank, const void* data, std::size_t bytes) {
    detail::for_each_piece(bytes, [&](std::size_t first, int count) {
      if (count > 0) pieces_.push_back({const_cast<char*>(static_cast<const char*>(data)) + first, count, rank});
    });
  }

  void add(const std::vector<Stretch>& stretches, const char* buffer, std::size_t item_bytes) {
    for (const Stretch& stretch : stretches)
      add(stretch.rank, buffer + stretch.first * item_bytes, stretch.count * item_bytes);
  }

  const kola_message* data() const { return pieces_.data(); }
  int size() const { return static_cast<int>(pieces_.size()); }

 private:
  std::vector<kola_message> pieces_;
};

class CallersTransport final : public detail::Transport {
 public:
  explicit CallersTransport(const kola_transport& functions) : functions_(functions) {}

  void gather(const void* own, void* all, int bytes) override {
    check_callback(functions_.gather(functions_.user, own, all, bytes), "transport");
  }

  void join(void* data, std::size_t bytes, detail::JoinFunction function) override {
    std::vector<char> all(bytes * functions_.size);
    gather(data, all.data(), static_cast<int>(bytes));
    std::memcpy(data, all.data(), bytes);
    for (int rank = 1; rank < functions_.size; ++rank) function(data, all.data() + rank * bytes);
  }

  void sum(double* numbers, int count) override {
    std::vector<double> all(static_cast<std::size_t>(count) * functions_.size);
    gather(numbers, all.data(), count * static_cast<int>(sizeof(double)));
    std::fill_n(numbers, count, 0);
    for (std::size_t k = 0; k < all.size(); ++k) numbers[k % count] += all[k];
  }

  void broadcast(int root, void* data, int bytes) override {
    Messages sends;
    Messages receives;
    if (functions_.rank != root) receives.add(root, data, bytes);
    for (int rank = 0; functions_.rank == root && rank < functions_.size; ++rank)
      if (rank != root) sends.add(rank, data, bytes);
    exchange(sends, receives);
  }

  Mail<char> deliver(const Mail<char>& letters) override {
    const std::vector<std::int64_t> lengths = announce(letters);
    Mail<char> received;
    Messages sends;
    Messages receives;
    for (const auto& [rank, bytes] : letters) sends.add(rank, bytes.data(), bytes.size());
    for (int rank = 0; rank < functions_.size; ++rank) {
      if (lengths[rank] < 0) continue;
      received[rank].resize(lengths[rank]);
      receives.add(rank, received[rank].data(), lengths[rank]);
    }
    exchange(sends, receives);
    return received;
  }

  void send_and_receive(const std::vector<Stretch>& targets, const char* from, const std::vector<Stretch>& sources,
                        char* to, std::size_t item_bytes, const std::function<void()>& meanwhile) override {
    Messages sends;
    Messages receives;
    sends.add(targets, from, item_bytes);
    receives.add(sources, to, item_bytes);
    exchange(sends, receives);
    meanwhile();
  }

 private:
  void exchange(const Messages& sends, const Messages& receives) const {
    check_callback(functions_.exchange(functions_.user, sends.data(), sends.size(), receives.data(), receives.size()),
                   "transport");
  }

  /// The length of each rank's letter to this one, or −1 if it has none.
  std::vector<std::int64_t> announce(const Mail<char>& letters) const {
    std::vector<std::int64_t> outgoing(functions_.size, -1);
    std::vector<std::int64_t> incoming(functions_.size);
    for (const auto& [rank, bytes] : letters) outgoing[rank] = static_cast<std::int64_t>(bytes.size());
    Messages sends;
    Messages receives;
    for (int rank = 0; rank < functions_.size; ++rank) {
      sends.add(rank, &outgoing[rank], sizeof(std::int64_t));
      receives.add(rank, &incoming[rank], sizeof(std::int64_t));
    }
    exchange(sends, receives);
    return incoming;
  }

  kola_transport functions_;
};

}  // namespace

Communicator connect(const kola_transport& functions) {
  if (functions.rank < 0 || functions.rank >= functions.size)
    throw UsageError("there is no rank ", functions.rank, " among ", functions.size, ".");
  if (functions.gather == nullptr || functions.exchange == nullptr)
    throw UsageError("a transport needs both of its functions.");
  return {std::make_shared<CallersTransport>(functions), functions.rank, functions.size, functions.rank_on_node};
}

}  // namespace kola::c
