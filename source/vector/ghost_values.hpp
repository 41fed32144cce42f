#pragma once

#include <optional>

#include "parallel/exchange.hpp"
#include "parallel/ghosts.hpp"
#include "vector/vector_kernels.hpp"

namespace kola::detail {

/// A Vector's copies of other ranks' entries.
template <class Scalar>
struct GhostValues {
  explicit GhostValues(const Partition& partition)
      : ghosts(partition.ghosts()), values(partition.n_ghosts(), partition.context(), "kola::Vector::ghosts") {
    if (ghosts) exchange.emplace(ghosts->route);
    clear();
  }

  void clear() { VectorKernels<Scalar>(values.context(), static_cast<Index>(values.size())).fill(values.data(), 0); }

  std::shared_ptr<const Ghosts> ghosts;
  Buffer<Scalar> values;
  std::optional<Exchange<Scalar>> exchange;
};

}  // namespace kola::detail
