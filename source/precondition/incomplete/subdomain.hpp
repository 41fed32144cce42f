#pragma once

#include <functional>

#include "sparse/rank_matrix.hpp"

namespace kola::detail {

/// The sparsity of a rank's rows and some layers of its neighbours', among themselves.
struct Overlap {
  /// Collective.
  static Overlap grow(const Partition& range, const RankPattern& pattern, int layers);

  Partition rows;       ///< With the added rows as its ghosts. They are numbered after the owned ones.
  SharedPattern block;  ///< Its input is RankMatrix::all_values, then what `shipment` brings.
  Route shipment;
};

/// The overlapping subdomain of additive Schwarz. All members are collective.
template <class Scalar>
class Subdomain {
 public:
  Subdomain(const RankMatrix<Scalar>& matrix, int layers);

  /// Takes the matrix's current values, and its diagonal.
  void update(const RankMatrix<Scalar>& matrix, const Scalar* own_diagonal);

  const LocalMatrix<Scalar>& matrix() const { return matrix_; }
  const Scalar* diagonal() const { return diagonal_.data(); }

  /// The global number of one of its rows. Not collective.
  GlobalIndex global_row(Index row) const;

  using Solve = std::function<void(Scalar* result, const Scalar* argument)>;

  /// z = W Σ Rᵀ solve(R W r), which is Hermitian if `solve` is. W is one over the root of how many subdomains
  /// hold a row; without it, shared rows would count twice and double the largest eigenvalue.
  void apply_symmetric(Scalar* z, const Scalar* r, const Solve& solve);

  /// Keeps each rank's own part of solve(R r), which converges faster and saves a message (Cai and Sarkis,
  /// SISC 21, 1999); or applies the transpose of that.
  void apply_restricted(Scalar* z, const Scalar* r, bool transposed, const Solve& solve);

 private:
  void extend(Scalar* extended, const Scalar* own);

  Overlap overlap_;
  LocalMatrix<Scalar> matrix_;
  Exchange<Scalar> halo_;
  Exchange<Scalar> shipment_;
  Array<Scalar> diagonal_, weights_, argument_, result_;
};

}  // namespace kola::detail
