#pragma once

#include <kola/algebra/vector.hpp>

#include "base/messages.hpp"
#include "device/array.hpp"

namespace kola::detail {

template <class Scalar>
struct VectorAccess {
  static Vector<Scalar> alias(const Partition& partition, const View<Scalar>& view) {
    return Vector<Scalar>::alias(partition, view, false);
  }
};

/// A Vector over `entries`, which it does not own. Unlike Vector::wrap, this is not collective.
template <class Scalar>
Vector<Scalar> vector_at(const Partition& partition, Scalar* entries) {
  return VectorAccess<Scalar>::alias(partition, View<Scalar>(entries, partition.locally_owned_size()));
}

/// An uninitialised Vector in a context's scratch memory.
template <class Scalar>
class WorkVector : private Array<Scalar>, public Vector<Scalar> {
 public:
  explicit WorkVector(const Partition& partition)
      : Array<Scalar>(partition.context(), partition.locally_owned_size()),
        Vector<Scalar>(vector_at(partition, Array<Scalar>::data())) {}

  /// Collective, so that all ranks hear if memory runs out on one.
  static WorkVector on_all_ranks(const Partition& partition) {
    return made_collectively(partition.communicator(), [&] { return WorkVector(partition); });
  }

  using Vector<Scalar>::data;
  using Vector<Scalar>::size;
  using Vector<Scalar>::operator=;
};

}  // namespace kola::detail
