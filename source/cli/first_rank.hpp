// Rank 0 reads, writes and prints for all. These functions pass its data to and from the others, and are collective.
#pragma once

#include <kola/io/matrix_market.hpp>

#include "base/messages.hpp"

namespace kola::cli {

/// Where each rank's stretch of an array starts, and where the last ends.
using Starts = std::vector<std::ptrdiff_t>;

/// Calls `work` on rank 0, and throws its error on all.
void on_first_rank(const Communicator& ranks, const std::function<void()>& work);

/// This rank's stretch of rank 0's `whole`. The other ranks' arguments are not read.
template <class T>
std::vector<T> scatter(const Communicator& ranks, const std::vector<T>& whole, const Starts& starts) {
  detail::Mail<T> letters;
  on_first_rank(ranks, [&] {
    for (int rank = 0; rank < ranks.size(); ++rank)
      letters[rank].assign(whole.begin() + starts[rank], whole.begin() + starts[rank + 1]);
  });
  return std::move(detail::deliver(ranks, letters)[0]);
}

/// As above. The result has the scalar of rank 0's `whole`.
HostValues scatter(const Communicator& ranks, const HostValues& whole, const Starts& starts);

/// On rank 0, all parts in the order of the ranks. They must have the same scalar.
HostValues gather(const Communicator& ranks, HostValues part);

}  // namespace kola::cli
