#pragma once

#include <kola/algebra/vector.hpp>

#include "device/array.hpp"

namespace kola::detail {

/// A Vector over `entries`, which it does not own.
template <class Scalar>
Vector<Scalar> vector_at(const Partition& partition, Scalar* entries) {
  return Vector<Scalar>::wrap(partition, View<Scalar>(entries, partition.locally_owned_size()));
}

/// An uninitialised Vector in a context's scratch memory.
template <class Scalar>
class WorkVector : private Array<Scalar>, public Vector<Scalar> {
 public:
  explicit WorkVector(const Partition& partition)
      : Array<Scalar>(partition.context(), partition.locally_owned_size()),
        Vector<Scalar>(vector_at(partition, Array<Scalar>::data())) {}

  using Vector<Scalar>::data;
  using Vector<Scalar>::size;
  using Vector<Scalar>::operator=;
};

}  // namespace kola::detail
