// Spares one rank the transport, and counts the traffic of several.
#include "base/transport.hpp"

namespace kola {
namespace detail {
namespace {

Transport& among_all(const Communicator& ranks) {
  ++ranks.transport()->traffic.reductions;
  return *ranks.transport();
}

void count_message(const Communicator& ranks, std::size_t bytes) {
  ++ranks.transport()->traffic.messages;
  ranks.transport()->traffic.bytes += static_cast<std::int64_t>(bytes);
}

}  // namespace

void join_bytes(const Communicator& ranks, void* data, std::size_t bytes, JoinFunction join) {
  if (ranks.size() > 1) among_all(ranks).join(data, bytes, join);
}

void sum_numbers(const Communicator& ranks, double* numbers, int count) {
  if (ranks.size() > 1) among_all(ranks).sum(numbers, count);
}

std::vector<GlobalIndex> gather_numbers(const Communicator& ranks, GlobalIndex number) {
  std::vector<GlobalIndex> numbers(ranks.size(), number);
  if (ranks.size() > 1) among_all(ranks).gather(&number, numbers.data(), sizeof number);
  return numbers;
}

void broadcast_bytes(const Communicator& ranks, int root, void* data, std::size_t bytes) {
  if (ranks.size() == 1) return;
  for_each_piece(bytes, [&](std::size_t first, int count) {
    among_all(ranks).broadcast(root, static_cast<char*>(data) + first, count);
  });
}

Mail<char> deliver_bytes(const Communicator& ranks, const Mail<char>& letters) {
  if (ranks.size() == 1) return letters;
  for (const auto& letter : letters) count_message(ranks, letter.second.size());
  return among_all(ranks).deliver(letters);
}

void send_and_receive(const Communicator& ranks, const std::vector<Stretch>& targets, const void* from,
                      const std::vector<Stretch>& sources, void* to, std::size_t item_bytes,
                      const std::function<void()>& meanwhile) {
  if (ranks.size() == 1) return meanwhile();
  for (const Stretch& target : targets) count_message(ranks, target.count * item_bytes);
  ranks.transport()->send_and_receive(targets, static_cast<const char*>(from), sources, static_cast<char*>(to),
                                      item_bytes, meanwhile);
}

bool has_own_mpi(const Communicator& ranks) { return ranks.size() > 1 && ranks.transport()->mpi_handle() != nullptr; }

}  // namespace detail

Traffic Communicator::traffic() const { return transport_ ? transport_->traffic : Traffic(); }

}  // namespace kola
