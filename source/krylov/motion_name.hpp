// A singular system in the words of the engineer who built it.
#pragma once

#include <memory>

#include "base/wordings.hpp"
#include "operator/operator.hpp"

namespace kola::detail {

template <class Scalar>
struct NamedMotion {
  Wordings sentence;
  GlobalIndex row = 0;
  std::shared_ptr<const Vector<Scalar>> vector;  ///< 1 in that row. Null for an empty row whose column is not.
};

/// Both are collective.
template <class Scalar>
class MotionName {
 public:
  /// Of a null vector, which the load does work against if the matrix is Hermitian.
  static NamedMotion<Scalar> of(Action<Scalar>& matrix, const Vector<Scalar>& null_vector, bool is_hermitian);

  /// Of the empty row in which `b` is largest.
  static NamedMotion<Scalar> of_empty_row(Matrix<Scalar>& matrix, const Vector<Scalar>& b);
};

}  // namespace kola::detail
