#pragma once

#include <complex>

#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// What the host's algorithms compute in.
template <class Scalar>
using HostScalar = std::conditional_t<is_complex<Scalar>, std::complex<double>, double>;

/// Waits for the context, as does the next.
template <class Scalar>
std::vector<HostScalar<Scalar>> to_host(const Context& context, const Scalar* values, std::size_t count) {
  const std::vector<Scalar> copy = download(context, values, count);
  return {copy.begin(), copy.end()};
}

template <class Scalar>
HostRows<HostScalar<Scalar>> to_host(const BlockMatrix<Scalar>& matrix) {
  return {to_host(matrix.context(), matrix.graph),
          to_host<Scalar>(matrix.context(), matrix.values.data(), matrix.values.size())};
}

}  // namespace kola::detail
