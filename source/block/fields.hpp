#pragma once

#include "operator/submatrix.hpp"

namespace kola::detail {

/// A matrix as the four blocks [A B; C D] of two fields. All members are collective.
template <class Scalar>
class Fields {
 public:
  /// @throws SetupError if either field is empty.
  explicit Fields(Matrix<Scalar>& matrix);

  /// Takes the matrix's current values.
  void update(const Matrix<Scalar>& matrix);

  /// Whether the matrix and its adjoint annihilate the constants of the second field, up to rounding.
  bool ignores_constants() const;

  Subset first, second;
  Submatrix<Scalar> a, b, c, d;

 private:
  Fields(Matrix<Scalar>& matrix, const std::shared_ptr<const Array<std::uint8_t>>& marks);
};

/// Calls `set_up`, whose errors number rows within the "first" or the "second" field, and makes them say so.
template <class SetUp>
auto within_field(const char* field, const SetUp& set_up) {
  try {
    return set_up();
  } catch (const SetupError& error) {
    throw SetupError(
        prefixed(join("in the Schur preconditioner, counting the rows of the ", field, " field alone: "), error));
  }
}

}  // namespace kola::detail
