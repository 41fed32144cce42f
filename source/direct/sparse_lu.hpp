// Eigen's sparse LU, apart from all that nvcc compiles.
#pragma once

#include <kola/base/index.hpp>
#include <memory>
#include <vector>

namespace kola::detail {

template <class Value>
struct Triplet {
  Index row;
  Index column;
  Value value;
};

/// `Value` is `double` or `std::complex<double>`.
template <class Value>
class SparseLU {
 public:
  /// A singular matrix is factorised with a slightly changed diagonal. @throws SetupError if that fails too.
  SparseLU(Index size, const std::vector<Triplet<Value>>& entries);
  ~SparseLU();

  bool is_perturbed() const { return is_perturbed_; }

  /// Replaces b by A⁻¹b.
  void solve(std::vector<Value>& b) const;

 private:
  struct Factors;

  std::vector<double> row_scales_;
  std::shared_ptr<Factors> factors_;
  bool is_perturbed_ = false;
};

}  // namespace kola::detail
