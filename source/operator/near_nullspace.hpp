#pragma once

#include <kola/algebra/matrix_options.hpp>
#include <kola/algebra/vector.hpp>
#include <vector>

#include "base/scalar_math.hpp"
#include "device/array.hpp"
#include "graph/point.hpp"

namespace kola::detail {

/// Vectors that a matrix nearly annihilates, and that the coarse levels of multigrid must therefore represent.
template <class Number>
struct Modes {
  Array<Number> values;  ///< By row, then vector.
  int count = 0;
  int node_size = 1;     ///< Unknowns at a node, as far as the vectors tell.
  int translations = 0;  ///< How many of the first are constant in one component, or zero if that is unknown.

  /// 2 or 3 for rigid-body modes from coordinates. They start with the translations and end with the rotations.
  int dimension = 0;
};

/// All members are collective, wait for the context, and throw as the members of SparseMatrix that call them.
template <class Scalar>
class NearNullspace {
 public:
  using Vectors = Modes<Wide<Scalar>>;

  static Vectors copy(const Partition& rows, const std::vector<Vector<Scalar>>& vectors);

  /// Also gives each row its point. There are no modes unless consecutive rows share their points.
  static Vectors rigid_body_modes(const Partition& rows, InputValues<double> coordinates, int dimension,
                                  Array<Point>& row_points);

  /// For nodes of `size` components, which take turns unless each row's is given: a constant for each, and the
  /// rotations of a solid. Without points the dimension is zero.
  static Vectors of_components(const Partition& rows, const Point* points, int dimension, int size,
                               const Index* components = nullptr);

  static Vectors translations(const Partition& rows, int node_size) {
    return of_components(rows, nullptr, 0, node_size);
  }
};

}  // namespace kola::detail
