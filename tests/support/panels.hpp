#pragma once

#include "operator/operator.hpp"
#include "support/on_device.hpp"
#include "vector/panel_kernels.hpp"

namespace kola::test {

/// The operator times a panel of this rank's entries of the vectors.
template <class Scalar>
std::vector<Numbers> times_panel(detail::Operator<Scalar>& A, const std::vector<Numbers>& vectors) {
  using Kernels = detail::PanelKernels<Scalar>;
  const auto count = static_cast<int>(vectors.size());
  const detail::Panel<Scalar> src(A.domain(), count), dst(A.range(), count);
  Kernels::clear(src);
  for (int c = 0; c < count; ++c)
    Kernels::set_column(src, c, Vector<Scalar>(A.domain(), scalars<Scalar>(vectors[c])).data());
  A.prepare();
  A.apply_to_panel(dst, src);
  std::vector<Numbers> results;
  Vector<Scalar> column(A.range());
  for (int c = 0; c < count; ++c) {
    Kernels::get_column(column.data(), dst, c);
    results.push_back(numbers(column));
  }
  return results;
}

}  // namespace kola::test
