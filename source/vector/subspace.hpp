#pragma once

#include <kola/algebra/vector.hpp>
#include <memory>
#include <vector>

#include "vector/basis.hpp"

namespace kola::detail {

inline constexpr int most_null_vectors = 1000;

/// The span of some vectors, by an orthonormal basis. All members are collective.
template <class Scalar>
class Subspace {
 public:
  /// Leaves out vectors that depend on earlier ones. Throws as LinearOperator::set_nullspace does.
  Subspace(const Partition& partition, const std::vector<Vector<Scalar>>& vectors);

  /// Takes the part that lies in the subspace out of `v`. What is left of that part is rounding, relative to `v`.
  void remove_from(Scalar* v) const;

  std::shared_ptr<const Subspace> conjugated() const;

 private:
  Partition partition_;
  Basis<Scalar> basis_;
  Array<Wide<Scalar>> coefficients_;
  int dimension_ = 0;
};

/// What an operator was declared to annihilate. Both are null if nothing was.
template <class Scalar>
struct Nullspace {
  std::shared_ptr<const Subspace<Scalar>> right;  ///< Of A: solutions differ by it.
  std::shared_ptr<const Subspace<Scalar>> left;   ///< Of Aᴴ: no solution meets that part of b.

  explicit operator bool() const { return right != nullptr; }

  /// That of Aᵀ.
  Nullspace of_transpose() const {
    if (!right || !is_complex<Scalar>) return {left, right};
    return {left->conjugated(), right->conjugated()};
  }
};

}  // namespace kola::detail
