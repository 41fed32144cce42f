// How messages travel between several ranks: through the MPI that Kola was built with, or a caller's functions.
#pragma once

#include <algorithm>

#include "base/messages.hpp"

namespace kola::detail {

/// The members do what the functions of messages.hpp describe, for more than one rank.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  virtual void join(void* data, std::size_t bytes, JoinFunction function) = 0;
  virtual void sum(double* numbers, int count) = 0;

  /// `all` gets every rank's `bytes`, in the order of the ranks.
  virtual void gather(const void* own, void* all, int bytes) = 0;

  virtual void broadcast(int root, void* data, int bytes) = 0;
  virtual Mail<char> deliver(const Mail<char>& letters) = 0;
  virtual void send_and_receive(const std::vector<Stretch>& targets, const char* from,
                                const std::vector<Stretch>& sources, char* to, std::size_t item_bytes,
                                const std::function<void()>& meanwhile) = 0;

  /// Its `MPI_Comm`, or null if it is not Kola's own MPI.
  virtual const void* mpi_handle() const { return nullptr; }

  Traffic traffic;
};

/// Calls transfer(first byte, bytes) for each piece of a message. An empty message is one empty piece.
template <class Transfer>
void for_each_piece(std::size_t bytes, const Transfer& transfer) {
  std::size_t first = 0;
  do {
    transfer(first, static_cast<int>(std::min(bytes - first, piece_bytes)));
    first += piece_bytes;
  } while (first < bytes);
}

}  // namespace kola::detail
