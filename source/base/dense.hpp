#pragma once

#include <cstddef>
#include <vector>

namespace kola::detail {

/// A small matrix on the host, by rows. `Number` is `double` or `std::complex<double>`.
template <class Number>
struct Dense {
  Dense() = default;
  Dense(int m, int n) : rows(m), columns(n), values(static_cast<std::size_t>(m) * n) {}

  Number& operator()(int i, int j) { return values[static_cast<std::size_t>(i) * columns + j]; }
  const Number& operator()(int i, int j) const { return values[static_cast<std::size_t>(i) * columns + j]; }

  int rows = 0;
  int columns = 0;
  std::vector<Number> values;
};

}  // namespace kola::detail
