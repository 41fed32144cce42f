#pragma once

#include "operator/submatrix.hpp"

namespace kola::detail {

/// For each of this rank's rows, 1 if it belongs to the second field.
using FieldMarks = std::shared_ptr<const Array<std::uint8_t>>;

/// Marks the rows for which is_second(row) holds. Collective.
template <class IsSecond>
FieldMarks mark_rows_where(const Partition& rows, const IsSecond& is_second) {
  const auto result = made_collectively(rows.communicator(), [&] {
    return std::make_shared<Array<std::uint8_t>>(rows.context(), rows.locally_owned_size());
  });
  std::uint8_t* marks = result->data();
  for_each(
      rows.context(), "kola::Fields::mark", rows.locally_owned_size(),
      KOLA_LAMBDA(Index row) { marks[row] = is_second(row) ? 1 : 0; });
  return result;
}

/// That of the hints, or else of a saddle point's entries. Collective.
template <class Scalar>
FieldMarks mark_second_field(Matrix<Scalar>& matrix);

/// A matrix as the four blocks [A B; C D] of two fields. All members are collective.
template <class Scalar>
class Fields {
 public:
  /// @throws SetupError if either field is empty.
  Fields(Matrix<Scalar>& matrix, const FieldMarks& marks);

  /// Takes the matrix's current values.
  void update(const Matrix<Scalar>& matrix);

  /// Whether the matrix and its adjoint annihilate the constants of the second field, up to rounding.
  bool ignores_constants() const;

  Subset first, second;
  Submatrix<Scalar> a, b, c, d;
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
