#pragma once

#include <cstddef>

namespace kola::detail {

/// Several vectors of one partition, side by side on the device. It owns nothing.
template <class Scalar>
struct VectorBlock {
  Scalar* data;
  std::size_t stride;  ///< From one vector to the next.
  int count;

  Scalar* operator[](int j) const { return data + j * stride; }
};

}  // namespace kola::detail
