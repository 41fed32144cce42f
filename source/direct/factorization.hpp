#pragma once

#include "direct/device_solver.hpp"
#include "operator/matrix.hpp"

namespace kola::detail {

/// The exact factors of a square matrix, wherever they are computed. All is collective.
template <class Scalar>
class Factorization {
 public:
  virtual ~Factorization() = default;

  /// Takes the matrix's current values. Its pattern must stay. False if the library cannot pivot well enough for them.
  /// @throws SetupError, or OutOfMemory before the factors are allocated.
  virtual bool factorize(Matrix<Scalar>& matrix) = 0;

  /// x = A⁻¹b, for `width` interleaved vectors.
  virtual void solve(Scalar* x, const Scalar* b, int width) = 0;

  virtual FactorSize size() const = 0;

  /// Appends what a Report should say of it.
  virtual void add_notes(std::vector<std::string>& notes) const = 0;
};

/// By MUMPS or Eigen, which pivot as far as it takes.
template <class Scalar>
std::unique_ptr<Factorization<Scalar>> make_host_factorization(const Partition& rows, DirectLibrary library);

/// On one rank.
template <class Scalar>
std::unique_ptr<Factorization<Scalar>> make_device_factorization(const Context& context, MakeDeviceSolver make_solver);

template <class Scalar>
std::unique_ptr<Factorization<Scalar>> make_factorization(DirectLibrary library, const Matrix<Scalar>& matrix) {
  if (library == DirectLibrary::cudss) return make_device_factorization<Scalar>(matrix.context(), make_cudss);
  return make_host_factorization<Scalar>(matrix.range(), library);
}

}  // namespace kola::detail
