#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace kola {

namespace detail {
class Transport;

/// Gives a Communicator's `MPI_Comm`. Kola's own headers do not know that type, so kola/interop/dealii_vector.hpp
/// defines this, and the parameter only defers its use until then.
template <class Deferred>
struct MpiHandle;
}  // namespace detail

/// What one rank has sent on a communicator.
struct Traffic {
  std::int64_t messages = 0;    ///< To single ranks.
  std::int64_t bytes = 0;       ///< In those messages.
  std::int64_t reductions = 0;  ///< And other operations among all ranks.
};

/// The group of processes that share vectors and matrices. Copies refer to the same group.
class Communicator {
 public:
  /// The calling process alone. It never calls MPI, which need not be initialised.
  Communicator() = default;

  /// Duplicates an `MPI_Comm`, so that Kola's messages never meet the caller's. Collective. It may outlive
  /// MPI_Finalize, if it is no longer used.
  /// @throws UsageError if MPI is not running, the communicator is null or an intercommunicator, or Kola was built
  /// without MPI.
  template <class Handle, class = std::enable_if_t<std::is_scalar_v<Handle>>>
  explicit Communicator(Handle mpi_communicator) {
    duplicate(&mpi_communicator, sizeof(Handle));  // NOLINT(bugprone-sizeof-expression): some MPIs use pointers
  }

  int rank() const { return rank_; }
  int size() const { return size_; }

  /// This rank's number among those on its machine, by which it can choose a GPU.
  int rank_on_node() const { return rank_on_node_; }

  Traffic traffic() const;

  /// @cond INTERNAL
  /// For Kola's own sources.
  Communicator(std::shared_ptr<detail::Transport> transport, int rank, int size, int rank_on_node)
      : transport_(std::move(transport)), rank_(rank), size_(size), rank_on_node_(rank_on_node) {}

  /// For Kola's own sources, if size() > 1.
  detail::Transport* transport() const { return transport_.get(); }

  /// For Kola's own sources. Writes the duplicate over the `MPI_Comm` at `handle`, if size() > 1.
  void copy_handle(void* handle) const;
  /// @endcond

 private:
  void duplicate(const void* handle, std::size_t bytes);

  std::shared_ptr<detail::Transport> transport_;
  int rank_ = 0;
  int size_ = 1;
  int rank_on_node_ = 0;
};

}  // namespace kola
