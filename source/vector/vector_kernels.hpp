#pragma once

#include <kola/algebra/vector.hpp>
#include <kola/base/error.hpp>

#include "base/scalar_math.hpp"

namespace kola::detail {

/// Inner products that an operator takes with its own result, in the same pass if it can. They are sums over
/// this rank alone, so that a method can reduce several at once.
template <class Scalar>
struct Dots {
  Dots() = default;
  Dots(Wide<Scalar>* results, const Scalar* u) : products(results), first(u), count(1) {}

  /// `v` may be the operator's result itself.
  Dots(Wide<Scalar>* results, const Scalar* u, const Scalar* v) : products(results), first(u), second(v), count(2) {}

  Wide<Scalar>* products = nullptr;  ///< On the device: firstᴴ result, then secondᴴ result.
  const Scalar* first = nullptr;
  const Scalar* second = nullptr;
  int count = 0;

  explicit operator bool() const { return count > 0; }

  /// Adds the terms of row `i`, whose result is `value`.
  template <class Sums>
  KOKKOS_INLINE_FUNCTION void add(Offset i, const Scalar& value, Sums& sums) const {
    sums[0] += inner(first[i], value);
    if (count == 2) sums[1] += inner(second[i], value);
  }

  template <class Sums>
  KOKKOS_INLINE_FUNCTION void operator()(const Sums& sums) const {
    products[0] = sums[0];
    if (count == 2) products[1] = sums[1];
  }
};

/// Loops over arrays that hold one rank's part of a partition. Arguments may alias. Those that return
/// a number are collective, and wait for the context.
template <class Scalar>
class VectorKernels {
 public:
  explicit VectorKernels(const Partition& partition)
      : context_(partition.context()), size_(partition.locally_owned_size()), first_(partition.first_owned()) {}
  VectorKernels(const Context& context, Index size) : context_(context), size_(size), first_(0) {}

  void fill(Scalar* u, Scalar a) const;                                        ///< uᵢ = a
  void fill_randomly(Scalar* u, std::uint64_t seed) const;                     ///< From −½ to ½, by global row
  void copy(Scalar* u, const Scalar* v, const Dots<Scalar>& dots = {}) const;  ///< u = v
  void copy_conjugate(Scalar* u, const Scalar* v) const;                       ///< u = conj(v)
  void shift(Scalar* u, Scalar a) const;                                       ///< uᵢ += a
  void divide(Scalar* u, Scalar a) const;                                      ///< u /= a
  void multiply(Scalar* u, const Scalar* v, const Scalar* w) const;            ///< uᵢ = vᵢ wᵢ
  void scale(Scalar* u, Wide<Scalar> a, const Scalar* v) const;                ///< u = a v
  void combine(Scalar* u, Wide<Scalar> a, const Scalar* v, Wide<Scalar> b, const Scalar* w) const;  ///< u = a v + b w
  void add_two(Scalar* u, Scalar a, const Scalar* v, Scalar b, const Scalar* w) const;              ///< u += a v + b w
  void take_dots(const Scalar* u, const Dots<Scalar>& dots) const;

  Wide<Scalar> inner_product(const Scalar* u, const Scalar* v) const;                     ///< uᴴ v
  Wide<Scalar> add_and_dot(Scalar* u, Scalar a, const Scalar* v, const Scalar* w) const;  ///< u += a v; wᴴ u
  Wide<Scalar> sum(const Scalar* u) const;
  double sum_of_magnitudes(const Scalar* u) const;
  double norm(const Scalar* u) const;
  double largest(const Scalar* u) const;

  /// @throws InputError, which calls the vector `name`, if an entry is NaN or infinite.
  void require_finite(const Scalar* u, const char* name) const;

 private:
  Context context_;
  Index size_;
  GlobalIndex first_;
};

/// @throws UsageError, which calls the vector `name`.
template <class Scalar>
void require_partition(const Vector<Scalar>& vector, const Partition& partition, const char* name) {
  if (vector.size() != partition.size())
    throw UsageError(name, " has ", vector.size(), " entries, but ", partition.size(), " are needed.");
  if (vector.partition() != partition)
    throw UsageError(
        name,
        " is shared among the ranks in another way than is needed. Make it from the operator's domain() or range().");
}

/// @throws UsageError, which calls the two `names`.
template <class Scalar>
void require_apart(const Vector<Scalar>& u, const Vector<Scalar>& v, const char* names) {
  const std::less<const Scalar*> before;
  // A rank with no entries sees no overlap, but must still throw with the others.
  const bool same = &u == &v && u.size() > 0;
  if (same ||
      (before(u.data(), v.data() + v.locally_owned_size()) && before(v.data(), u.data() + u.locally_owned_size())))
    throw UsageError(names, " share memory. Use two separate vectors.");
}

}  // namespace kola::detail
