#include <algorithm>
#include <kola/base/error.hpp>
#include <kola/parallel/partition.hpp>
#include <limits>

#include "base/messages.hpp"
#include "parallel/ghosts.hpp"

namespace kola {
namespace {

void check_share(GlobalIndex share) {
  // One less than Index holds, so that a count of row offsets fits too.
  constexpr GlobalIndex most = std::numeric_limits<Index>::max() - 1;
  if (share < 0) throw UsageError("a size cannot be negative, but is ", share, ".");
  if (share > most) throw UsageError("one rank can hold ", most, " rows at most, but would get ", share, ".");
}

}  // namespace

Partition::Partition(GlobalIndex size, const Context& context) : context_(context), size_(size) {
  check_share(size < 0 ? size : start_of(1));
  find_own_range();
}

Partition Partition::from_owned_size(GlobalIndex locally_owned_size, const Context& context) {
  std::vector<GlobalIndex> starts = {0};
  for (const GlobalIndex share : detail::gather_numbers(context.communicator(), locally_owned_size)) {
    check_share(share);
    starts.push_back(starts.back() + share);
  }
  Partition partition(0, context);
  partition.size_ = starts.back();
  partition.starts_ = std::make_shared<const std::vector<GlobalIndex>>(std::move(starts));
  partition.find_own_range();
  return partition;
}

Partition Partition::from_local_numbering(GlobalIndex locally_owned_size, InputIndices local_to_global,
                                          const Context& context) {
  const Partition owned = from_owned_size(locally_owned_size, context);
  return owned.with_ghosts(detail::resolve_ghost_labels(owned, detail::indices_on_host(context, local_to_global)));
}

Partition Partition::with_ghosts(InputIndices ghosts) const {
  Partition ghosted = *this;
  ghosted.ghosts_ = detail::find_ghosts(*this, detail::indices_on_host(context_, ghosts));
  return ghosted;
}

void Partition::clear() noexcept {
  size_ = first_ = owned_ = 0;
  starts_.reset();
  ghosts_.reset();
}

int Partition::owner(GlobalIndex index) const {
  if (index < 0 || index >= size_)
    throw UsageError("index ", Position{index}, " lies outside a partition of ", size_, ".");
  int low = 0;
  for (int high = communicator().size() - 1; low < high;) {
    const int middle = low + (high - low) / 2;
    if (start_of(middle + 1) <= index) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

const std::vector<GlobalIndex>& Partition::ghost_indices() const {
  static const std::vector<GlobalIndex> none;
  return ghosts_ ? ghosts_->indices : none;
}

bool Partition::operator==(const Partition& other) const {
  const int ranks = communicator().size();
  if (size_ != other.size_ || ranks != other.communicator().size()) return false;
  for (int rank = 1; rank < ranks && starts_ != other.starts_; ++rank)
    if (start_of(rank) != other.start_of(rank)) return false;
  return true;
}

GlobalIndex Partition::start_of(int rank) const {
  if (starts_) return (*starts_)[rank];
  const int ranks = communicator().size();
  return size_ / ranks * rank + std::min<GlobalIndex>(rank, size_ % ranks);
}

void Partition::find_own_range() {
  first_ = start_of(communicator().rank());
  owned_ = static_cast<Index>(start_of(communicator().rank() + 1) - first_);
}

}  // namespace kola
