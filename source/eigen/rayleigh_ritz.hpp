// The dense algebra of a subspace's eigenproblem, on the host.
#pragma once

#include "base/dense.hpp"

namespace kola::detail {

/// stiffness × K + mass × M
struct Blend {
  double stiffness;
  double mass;
};

/// SᴴK S and SᴴM S for a basis S, in which columns of zeros may stand anywhere.
template <class Number>
struct Projection {
  using Matrix = Dense<Number>;

  /// Of a blend, in the inner product of another.
  struct RitzPairs {
    Matrix vectors;            ///< Their coefficients in S, as orthonormal columns by ascending value.
    bool has_lost_directions;  ///< Whether any were too near the span of the others to be kept.
    bool is_definite;          ///< Whether the inner product is.
  };

  int size() const { return mass.rows; }

  /// Sets the rows from `row` on in the columns from `column` on, and their mirror images. It grows to hold them.
  void set(int row, int column, const Matrix& of_stiffness, const Matrix& of_mass);

  /// It leaves out the directions in which the Gram matrix, scaled to a unit diagonal, is below `least`.
  RitzPairs solve(Blend blend, Blend inner_product, double least) const;

  /// The coefficients that make the columns from `known` on orthogonal to those before them, and
  /// to one another (SVQB; Stathopoulos and Wu, SISC 23, 2002). It enlarges none by more than 1 / √least.
  Matrix orthonormalizer(int known, Blend inner_product, double least) const;

  /// LOBPCG's P: orthonormal coefficients for the part of the `active` columns of S that is orthogonal to the first
  /// `kept` Ritz vectors (Hetmaniuk and Lehoucq, J. Comput. Phys. 218, 2006).
  Matrix directions(const RitzPairs& pairs, int kept, const std::vector<int>& active, Blend inner_product) const;

  /// That of the basis S C.
  Projection in_basis(const Matrix& coefficients) const;

  Matrix stiffness, mass;
};

/// The first `count` columns, as far as there are any, and then zeros up to the `width`.
template <class Number>
Dense<Number> leading_columns(const Dense<Number>& matrix, int count, int width) {
  Dense<Number> result(matrix.rows, width);
  for (int i = 0; i < matrix.rows; ++i)
    for (int j = 0; j < count && j < matrix.columns; ++j) result(i, j) = matrix(i, j);
  return result;
}

}  // namespace kola::detail
