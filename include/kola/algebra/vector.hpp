#pragma once

#include <cstddef>
#include <initializer_list>
#include <iosfwd>
#include <kola/base/scalar.hpp>
#include <kola/device/buffer.hpp>
#include <kola/device/input_array.hpp>
#include <kola/parallel/partition.hpp>
#include <memory>
#include <vector>

namespace kola {

namespace detail {
template <class Scalar>
struct GhostValues;
template <class Scalar>
struct VectorAccess;
}  // namespace detail

/// A vector on the device. Copies are deep.
///
/// Members that return a number, or touch a caller's array, wait for the context; the others only queue
/// work on it. Operands may alias, and may belong to another context, with which the work is then ordered.
/// Operands of another size are a UsageError.
///
/// On several ranks, members that return a number or take a caller's values are collective. Arithmetic and
/// copies concern the owned entries only, and leave the ghost values as they are.
template <class Scalar>
class Vector {
 public:
  using value_type = Scalar;
  using real_type = RealOf<Scalar>;
  using size_type = GlobalIndex;

  Vector() : Vector(Partition()) {}

  /// Zeros.
  explicit Vector(GlobalIndex size, const Context& context = {}) : Vector(Partition(size, context)) {}

  /// Zeros, on the partition's context.
  explicit Vector(const Partition& partition);

  /// A copy of `values`. On several ranks, each owns those that it gives.
  explicit Vector(InputValues<Scalar> values, const Context& context = {});
  Vector(std::initializer_list<Scalar> values) : Vector(InputValues<Scalar>(values)) {}

  /// A copy of `values`, which are this rank's part.
  Vector(const Partition& partition, InputValues<Scalar> values);

  /// From a value for each owned entry and then for each ghost, as assembly over a rank's own elements leaves
  /// them. Those of the ghosts are added to their owners'.
  static Vector from_local_numbering(const Partition& partition, InputValues<Scalar> values);

  /// A vector whose entries are those of the contiguous `view`, with no copy. It cannot change size.
  template <class... Properties>
  static Vector wrap(const Kokkos::View<Scalar*, Properties...>& view, const Context& context = {}) {
    return wrap(Partition::from_owned_size(static_cast<GlobalIndex>(view.extent(0)), context), view);
  }

  template <class... Properties>
  static Vector wrap(const Partition& partition, const Kokkos::View<Scalar*, Properties...>& view) {
    static_assert(detail::is_plain_view<Kokkos::View<Scalar*, Properties...>>, "a strided View cannot be wrapped");
    return alias(partition, view, true);
  }

  Vector(const Vector& other);
  Vector(Vector&& other) noexcept;
  ~Vector() = default;

  /// Copies the entries, and takes the other's partition, with its context, if the partition differs.
  Vector& operator=(const Vector& other);

  /// Takes the other's memory. A wrapping vector lets go of its View.
  Vector& operator=(Vector&& other) noexcept;

  void swap(Vector& other) noexcept;

  /// Takes a new size, and sets all entries to zero. Allocates only to pass the largest size so far.
  void reinit(GlobalIndex size, bool omit_zeroing_entries = false);
  void reinit(const Partition& partition, bool omit_zeroing_entries = false);
  void reinit(const Vector& model, bool omit_zeroing_entries = false);

  GlobalIndex size() const { return partition_.size(); }
  Index locally_owned_size() const { return partition_.locally_owned_size(); }
  const Partition& partition() const { return partition_; }
  const Context& context() const { return partition_.context(); }

  /// For deal.II, and only with kola/interop/dealii_vector.hpp: Kola's duplicate of the `MPI_Comm`, or on one rank
  /// `MPI_COMM_SELF`.
  template <class Handle = detail::MpiHandle<Scalar>>
  auto get_mpi_communicator() const {
    return Handle::of(partition_.communicator());
  }

  /// This rank's entries, for the caller's own kernels.
  View<Scalar> view() { return view_; }
  View<const Scalar> view() const { return view_; }
  Scalar* data() { return view_.data(); }
  const Scalar* data() const { return view_.data(); }

  /// Values for the partition's ghosts, in its order, and zero at first. They lie apart from view(), so a
  /// wrapped View needs no room for them.
  View<Scalar> ghost_view();
  View<const Scalar> ghost_view() const;

  /// Sets the ghost values to their owners' entries. Collective.
  void update_ghost_values() const;

  /// Adds the ghost values to their owners' entries, and sets them to zero. Collective.
  void compress();

  void zero_out_ghost_values() const;

  /// Overwrites this rank's entries.
  void copy_from(InputValues<Scalar> values);

  /// Copies this rank's entries to an array of that size, on the host or the device.
  void copy_to(Scalar* values, std::size_t size) const;

  /// This rank's entries.
  std::vector<Scalar> to_host() const;

  /// Sets every entry.
  Vector& operator=(Scalar value);
  Vector& operator+=(const Vector& v);
  Vector& operator-=(const Vector& v);
  Vector& operator*=(Scalar factor);

  /// @throws UsageError if `divisor` is zero.
  Vector& operator/=(Scalar divisor);

  void add(Scalar a);                                              ///< uᵢ += a
  void add(Scalar a, const Vector& v);                             ///< u += a v
  void add(Scalar a, const Vector& v, Scalar b, const Vector& w);  ///< u += a v + b w
  void sadd(Scalar s, const Vector& v);                            ///< u = s u + v
  void sadd(Scalar s, Scalar a, const Vector& v);                  ///< u = s u + a v
  void scale(const Vector& factors);                               ///< uᵢ *= factorsᵢ
  void equ(Scalar a, const Vector& v);                             ///< u = a v

  /// Σ uᵢ conj(vᵢ), as in deal.II.
  Scalar dot(const Vector& v) const;
  Scalar operator*(const Vector& v) const { return dot(v); }

  /// add(a, v), then dot(w), in one pass.
  Scalar add_and_dot(Scalar a, const Vector& v, const Vector& w);

  /// Zero for an empty vector.
  Scalar mean_value() const;
  bool all_zero() const;

  /// The norms are NaN if an entry is, and overflow only if their result does.
  real_type l1_norm() const;
  real_type l2_norm() const;
  real_type linfty_norm() const;
  real_type norm_sqr() const;

  /// Writes this rank's entries on one line, or one to a line.
  void print(std::ostream& out, unsigned precision = 3, bool scientific = true, bool across = true) const;

  /// The bytes of this object and of the memory that it owns.
  std::size_t memory_consumption() const;

 private:
  friend struct detail::VectorAccess<Scalar>;

  static Vector alias(const Partition& partition, const View<Scalar>& view, bool check_size);
  detail::GhostValues<Scalar>& ghosts() const;

  Partition partition_;
  Buffer<Scalar> memory_;
  View<Scalar> view_;  // of `memory_`, or the caller's
  bool wraps_ = false;
  mutable std::shared_ptr<detail::GhostValues<Scalar>> ghosts_;  // made on first use
};

template <class Scalar>
void swap(Vector<Scalar>& u, Vector<Scalar>& v) noexcept {
  u.swap(v);
}

}  // namespace kola
