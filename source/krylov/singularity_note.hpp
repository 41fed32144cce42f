// The note on a singular system: which row is empty, or which constant or rigid-body motion is free.
#pragma once

#include <memory>

#include "base/wordings.hpp"
#include "operator/approximate_inverse.hpp"

namespace kola::detail {

/// Both functions are collective.
template <class Scalar>
class SingularityNote {
 public:
  Wordings sentence;
  GlobalIndex row = 0;
  std::shared_ptr<const Vector<Scalar>> vector;  ///< 1 in that row. Null for an empty row whose column is not empty.

  /// If the matrix is Hermitian, b is not orthogonal to the null vector.
  static SingularityNote of_null_vector(System<Scalar>& matrix, const Vector<Scalar>& null_vector, bool is_hermitian);

  /// Of the empty row in which `b` is largest.
  static SingularityNote of_empty_row(Matrix<Scalar>& matrix, const Vector<Scalar>& b);
};

}  // namespace kola::detail
