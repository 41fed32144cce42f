#pragma once

#include <kola/base/index.hpp>
#include <kola/device/context.hpp>
#include <kola/device/input_array.hpp>
#include <memory>
#include <vector>

namespace kola {

namespace detail {
struct Ghosts;
}

/// How the numbers 0 to size() − 1 are shared among a context's ranks. Each owns one contiguous range, in
/// the order of the ranks, and may keep copies of some others' numbers: its ghosts.
class Partition {
 public:
  /// Shares `size` numbers evenly; the first ranks take one more.
  /// @throws UsageError if it is negative, or a share exceeds Index.
  explicit Partition(GlobalIndex size = 0, const Context& context = {});

  /// Gives each rank as many numbers as it asks for. Collective. Throws as the constructor does.
  static Partition from_owned_size(GlobalIndex locally_owned_size, const Context& context);

  /// For a code with a numbering of its own. `local_to_global` lists the labels of this rank's unknowns: first
  /// those that it owns, then its ghosts, in any order. Labels need not be contiguous. The owned unknown at local
  /// place i gets the number first_owned() + i. Collective.
  /// @throws InputError if a label is owned twice, or a ghost is owned by this rank or by none.
  static Partition from_local_numbering(GlobalIndex locally_owned_size, InputIndices local_to_global,
                                        const Context& context);

  /// The same ranges, with these ghosts in this order. Collective.
  /// @throws InputError if one is out of range, owned by this rank, or listed twice.
  [[nodiscard]] Partition with_ghosts(InputIndices ghosts) const;

  /// Becomes a partition of no numbers, on the same context.
  void clear() noexcept;

  GlobalIndex size() const { return size_; }
  Index locally_owned_size() const { return owned_; }
  GlobalIndex first_owned() const { return first_; }
  bool owns(GlobalIndex index) const { return index >= first_ && index - first_ < owned_; }

  /// The rank that owns `index`. @throws UsageError if it is out of range.
  int owner(GlobalIndex index) const;

  const std::vector<GlobalIndex>& ghost_indices() const;
  Index n_ghosts() const { return static_cast<Index>(ghost_indices().size()); }

  const Context& context() const { return context_; }
  const Communicator& communicator() const { return context_.communicator(); }

  /// Whether both give every rank the same range, so all ranks get the same answer. Ghosts and contexts may differ.
  bool operator==(const Partition& other) const;
  bool operator!=(const Partition& other) const { return !(*this == other); }

  /// @cond INTERNAL
  /// For Kola's own sources. Null unless with_ghosts or from_local_numbering made this, on several ranks.
  const std::shared_ptr<const detail::Ghosts>& ghosts() const { return ghosts_; }
  /// @endcond

 private:
  /// Where the range of `rank` starts; size() for the number of ranks.
  GlobalIndex start_of(int rank) const;
  void find_own_range();

  Context context_;
  GlobalIndex size_;
  GlobalIndex first_ = 0;
  Index owned_ = 0;
  std::shared_ptr<const std::vector<GlobalIndex>> starts_;  // null for even shares
  std::shared_ptr<const detail::Ghosts> ghosts_;
};

}  // namespace kola
