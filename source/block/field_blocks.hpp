#pragma once

#include "block/fields.hpp"

namespace kola::detail {

/// The rows of a matrix, shared out among blocks of fields.
template <class Scalar>
class FieldBlocks {
 public:
  /// Without any `blocks`, each field is one. Collective. @throws SetupError unless they cover the matrix's fields.
  FieldBlocks(const Matrix<Scalar>& matrix, std::vector<std::vector<int>> blocks);

  int count;
  FieldMarks of_rows;   ///< The block of each.
  Hints<Scalar> hints;  ///< The matrix's, with the fields of each block counted from 0.
};

}  // namespace kola::detail
