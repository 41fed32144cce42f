// Messages between ranks, in host memory unless said otherwise. On one rank nothing here calls MPI.
#pragma once

#include <cstring>
#include <functional>
#include <kola/base/communicator.hpp>
#include <kola/base/index.hpp>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace kola::detail {

/// Longer messages travel in pieces of this size. MPI counts in `int`, and some networks take less than that.
inline constexpr std::size_t piece_bytes = std::size_t{64} << 20;

using JoinFunction = void (*)(void* earlier, const void* later);

/// Joins every rank's `bytes` at `data` in the order of the ranks, and leaves the same bits on all.
void join_bytes(const Communicator& ranks, void* data, std::size_t bytes, JoinFunction join);

/// Replaces `count` numbers by their sums over the ranks.
void sum_numbers(const Communicator& ranks, double* numbers, int count);

inline bool on_any_rank(const Communicator& ranks, bool condition) {
  double count = condition ? 1 : 0;
  sum_numbers(ranks, &count, 1);
  return count > 0;
}

/// Every rank's `number`.
std::vector<GlobalIndex> gather_numbers(const Communicator& ranks, GlobalIndex number);

void broadcast_bytes(const Communicator& ranks, int root, void* data, std::size_t bytes);

/// Gives every rank the root's string, or vector of plain data.
template <class Items>
void broadcast(const Communicator& ranks, int root, Items& items) {
  std::uint64_t size = items.size();
  broadcast_bytes(ranks, root, &size, sizeof size);
  items.resize(size);
  broadcast_bytes(ranks, root, items.data(), size * sizeof(items[0]));
}

/// Items by the rank that they go to, or came from.
template <class T>
using Mail = std::map<int, std::vector<T>>;

/// Sends to ranks that do not know who will write to them, at a cost that grows with the number of letters
/// and not of ranks. A rank may write to itself.
Mail<char> deliver_bytes(const Communicator& ranks, const Mail<char>& letters);

/// One rank's stretch of a buffer, in items.
struct Stretch {
  int rank;
  std::size_t first;
  std::size_t count;
};

/// Sends the stretches of `from` and receives those of `to`, and calls `meanwhile` while they travel.
/// The buffers may be on the device if has_own_mpi(ranks) and mpi_reads_device_memory().
void send_and_receive(const Communicator& ranks, const std::vector<Stretch>& targets, const void* from,
                      const std::vector<Stretch>& sources, void* to, std::size_t item_bytes,
                      const std::function<void()>& meanwhile);

/// Whether there are several ranks, and the MPI that Kola was built with connects them.
bool has_own_mpi(const Communicator& ranks);

/// Whether the MPI library certainly does, unless the environment variable KOLA_CUDA_AWARE_MPI is 0 or 1.
bool mpi_reads_device_memory();

/// Calls `work`, which must not communicate. If it throws on any rank, every rank throws: each its own
/// exception if it has one, and otherwise one of the same class as the lowest failing rank's.
void collectively(const Communicator& ranks, const std::function<void()>& work);

/// collectively(), for work that returns something.
template <class Make>
auto made_collectively(const Communicator& ranks, const Make& make) {
  std::optional<decltype(make())> made;
  collectively(ranks, [&] { made.emplace(make()); });
  return std::move(*made);
}

/// `Result` is plain data with a member join(other).
template <class Result>
Result join_across(const Communicator& ranks, Result result) {
  if (ranks.size() == 1) return result;
  join_bytes(ranks, &result, sizeof(Result), [](void* earlier, const void* later) {
    Result first;
    Result second;
    std::memcpy(static_cast<void*>(&first), earlier, sizeof(Result));
    std::memcpy(static_cast<void*>(&second), later, sizeof(Result));
    first.join(second);
    std::memcpy(earlier, static_cast<const void*>(&first), sizeof(Result));
  });
  return result;
}

template <class To, class From>
Mail<To> reinterpret_mail(const Mail<From>& mail) {
  Mail<To> copy;
  for (const auto& [rank, items] : mail) {
    if (items.empty()) continue;
    copy[rank].resize(items.size() * sizeof(From) / sizeof(To));
    std::memcpy(static_cast<void*>(copy[rank].data()), static_cast<const void*>(items.data()),
                items.size() * sizeof(From));
  }
  return copy;
}

/// deliver_bytes() for plain data. Empty letters are not sent.
template <class T>
Mail<T> deliver(const Communicator& ranks, const Mail<T>& letters) {
  return reinterpret_mail<T>(deliver_bytes(ranks, reinterpret_mail<char>(letters)));
}

}  // namespace kola::detail
