#include <algorithm>
#include <kola/base/error.hpp>
#include <kola/parallel/partition.hpp>
#include <limits>

namespace kola {

Partition::Partition(GlobalIndex size, const Context& context) : context_(context), size_(size) {
  if (size < 0) throw UsageError("a size cannot be negative, but is ", size, ".");
  const int rank = context.communicator().rank();
  const int ranks = context.communicator().size();
  const GlobalIndex share = size / ranks;
  const GlobalIndex left_over = size % ranks;
  // One less than Index holds, so that a count of row offsets fits too.
  constexpr GlobalIndex most = std::numeric_limits<Index>::max() - 1;
  if (share + (left_over > 0 ? 1 : 0) > most)
    throw UsageError("a size of ", size, " gives a rank more than ", most, " rows, the most that it can hold.");
  first_ = rank * share + std::min<GlobalIndex>(rank, left_over);
  owned_ = static_cast<Index>(share + (rank < left_over ? 1 : 0));
}

}  // namespace kola
