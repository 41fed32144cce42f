#pragma once

#include <functional>

#include "parallel/exchange.hpp"
#include "sparse/block_matrix.hpp"

namespace kola::detail {

/// The overlapping subdomain of additive Schwarz: a rank's rows and some layers of its neighbours', which follow them
/// layer by layer. All members are collective.
template <class Scalar>
class Subdomain {
 public:
  Subdomain(const BlockMatrix<Scalar>& matrix, int layers);

  /// Takes the matrix's current values, and its diagonal.
  void update(const BlockMatrix<Scalar>& matrix, const Scalar* own_diagonal);

  const BlockMatrix<Scalar>& matrix() const { return matrix_; }
  const Scalar* diagonal() const { return diagonal_.data(); }

  using Solve = std::function<void(Scalar* result, const Scalar* argument)>;

  /// z = W Σ Rᵀ solve(R W r), which is Hermitian if `solve` is. W is one over the root of how many subdomains
  /// hold a row; without it, shared rows would count twice and double the largest eigenvalue.
  void apply_symmetric(Scalar* z, const Scalar* r, const Solve& solve);

  /// Keeps each rank's own part of solve(R r), which converges faster and saves a message (Cai and Sarkis,
  /// SISC 21, 1999); or applies the transpose of that.
  void apply_restricted(Scalar* z, const Scalar* r, bool transposed, const Solve& solve);

 private:
  void extend(Scalar* extended, const Scalar* own);

  Partition rows_;  ///< With the added rows as its ghosts.
  BlockMatrix<Scalar> matrix_;
  Exchange<Scalar> halo_;
  Array<Scalar> diagonal_, weights_, argument_, result_;
};

}  // namespace kola::detail
