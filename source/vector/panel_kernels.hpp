#pragma once

#include <complex>

#include "base/dense.hpp"
#include "vector/panel.hpp"

namespace kola::detail {

/// The arithmetic of panels, with its coefficients on the host. All but the copies of columns are collective, and wait
/// for the context. Sums repeat to the bit.
template <class Scalar>
struct PanelKernels {
  using Number = std::conditional_t<is_complex<Scalar>, std::complex<double>, double>;
  using Numbers = std::vector<Number>;  ///< One for each column.
  using Block = Panel<Scalar>;

  static void clear(const Block& x);
  static void set_column(const Block& x, int column, const Scalar* vector);

  /// vector = the column, or += that.
  static void get_column(Scalar* vector, const Block& x, int column, bool adds = false);

  /// xⱼᴴyⱼ
  static Numbers dots(const Block& x, const Block& y);
  static std::vector<double> norms(const Block& x);

  /// zⱼ = aⱼxⱼ + bⱼyⱼ. A term whose factor is zero may hold anything, and z may be x or y.
  static void combine(const Block& z, const Numbers& a, const Block& x, const Numbers& b, const Block& y);

  static void scale(const Block& z, const Numbers& a, const Block& x) { combine(z, a, x, Numbers(a.size()), x); }
  static void add(const Block& z, const Numbers& a, const Block& x) { combine(z, Numbers(a.size(), 1), z, a, x); }

  /// XᴴY
  static Dense<Number> gram(const Block& x, const Block& y);

  /// Y = Σ Xₖ Cₖ, where C stacks a row for each column of up to three `terms`. Y is none of those.
  static void multiply(const Block& y, const std::vector<const Block*>& terms, const Dense<Number>& coefficients);
};

}  // namespace kola::detail
