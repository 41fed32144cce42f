#include "operator/near_nullspace.hpp"

#include <kola/algebra/matrix_options.hpp>

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"
#include "vector/vector_kernels.hpp"

namespace kola::detail {
namespace {

/// The caller's points on the device.
struct Points {
  const double* coordinates;
  Index count;
  int dimension;

  KOKKOS_INLINE_FUNCTION double operator()(Index point, int axis) const {
    return axis < dimension ? coordinates[static_cast<std::size_t>(point) * dimension + axis] : 0;
  }
};

int unknowns_per_point(const Partition& rows, std::size_t numbers, int dimension) {
  const Communicator& ranks = rows.communicator();
  const GlobalIndex all = join_across(ranks, Sums<GlobalIndex>{{static_cast<GlobalIndex>(numbers)}})[0];
  return made_collectively(ranks, [&] {
    if (dimension < 1 || dimension > 3) throw UsageError("a point has 1, 2 or 3 coordinates, not ", dimension, ".");
    const GlobalIndex size = all > 0 ? rows.size() * dimension / all : 1;
    const GlobalIndex owned = rows.locally_owned_size();
    if (size < 1 || size > largest_block || owned % size != 0 ||
        static_cast<GlobalIndex>(numbers) != owned / size * dimension)
      throw InputError("there are ", numbers, " coordinates for ", owned, " rows. Give ", dimension,
                       " for each node, where all nodes have the same number of consecutive rows, from 1 to ",
                       largest_block, ", and none is split between ranks.");
    return static_cast<int>(size);
  });
}

/// The mean of all ranks' points. @throws InputError
Sums<double, 4> find_centre(const Context& context, const Points& points, GlobalIndex first_point) {
  const auto look = KOLA_LAMBDA(Index point, First & fault) {
    for (int axis = 0; axis < points.dimension; ++axis)
      if (!is_finite(points(point, axis))) fault.add(first_point + point);
  };
  const First fault = reduce_over_ranks<First>(context, "kola::SparseMatrix::check_coordinates", points.count, look);
  if (fault.found()) throw InputError("the coordinates of node ", Position{fault.index}, " are not finite.");

  using Moments = Sums<double, 4>;
  const auto add = KOLA_LAMBDA(Index point, Moments & sums) {
    for (int axis = 0; axis < 3; ++axis) sums[axis] += points(point, axis);
    sums[3] += 1;
  };
  Moments centre = reduce_over_ranks<Moments>(context, "kola::SparseMatrix::find_centre", points.count, add);
  for (int axis = 0; axis < 3; ++axis) centre[axis] /= larger(centre[3], 1.0);
  return centre;
}

Array<Point> points_of_rows(const Partition& rows, const Points& points, int rows_per_point,
                            const Sums<double, 4>& centre) {
  auto result =
      made_collectively(rows.communicator(), [&] { return Array<Point>(rows.context(), rows.locally_owned_size()); });
  Point* of_rows = result.data();
  for_each(
      rows.context(), "kola::SparseMatrix::copy_points", rows.locally_owned_size(), KOLA_LAMBDA(Index row) {
        for (int axis = 0; axis < 3; ++axis)
          of_rows[row].coordinates[axis] = points(row / rows_per_point, axis) - centre[axis];
      });
  rows.context().fence();
  return result;
}

/// The largest node size that divides every rank's rows, and that `rules_out(row, size)` on none of them.
template <class RulesOut>
int largest_node_size(const Partition& rows, const RulesOut& rules_out) {
  const Index count = rows.locally_owned_size();
  const auto test = KOLA_LAMBDA(Index row, Flags & excluded) {
    for (int size = 2; size <= largest_block; ++size)
      if ((excluded.bits >> size & 1) == 0 && (count % size != 0 || rules_out(row, size))) excluded.bits |= 1U << size;
  };
  const Flags excluded = reduce_over_ranks<Flags>(rows.context(), "kola::SparseMatrix::find_node_size", count, test);
  int size = rows.size() > 0 ? largest_block : 1;
  while ((excluded.bits >> size & 1) != 0) --size;
  return size;
}

/// Where each row has a point, those of a node coincide.
struct PointsDiffer {
  Points points;

  KOKKOS_INLINE_FUNCTION bool operator()(Index row, int size) const {
    for (int axis = 0; axis < points.dimension; ++axis)
      if (points(row, axis) != points(row - row % size, axis)) return true;
    return false;
  }
};

/// Where the first modes are translations, each lies in one component of the nodes.
template <class Number>
struct NoTranslations {
  const Number* values;
  int count;

  KOKKOS_INLINE_FUNCTION bool operator()(Index row, int size) const {
    for (int c = 0; c < size; ++c)
      if (c == count || (c != row % size && values[static_cast<std::size_t>(row) * count + c] != Number(0)))
        return true;
    return false;
  }
};

template <class Number>
Modes<Number> allocate_modes(const Partition& rows, int count, int node_size, int translations) {
  return made_collectively(rows.communicator(), [&] {
    const std::size_t size = static_cast<std::size_t>(rows.locally_owned_size()) * count;
    return Modes<Number>{{rows.context(), size}, count, node_size, translations};
  });
}

}  // namespace

template <class Scalar>
auto NearNullspace<Scalar>::copy(const Partition& rows, const std::vector<Vector<Scalar>>& vectors) -> Vectors {
  const auto count = static_cast<int>(vectors.size());
  if (vectors.size() > most_modes)
    throw UsageError("a near-nullspace has ", most_modes, " vectors at most, not ", vectors.size(), ".");
  Vectors modes = allocate_modes<Wide<Scalar>>(rows, count, 1, 0);
  Wide<Scalar>* values = modes.values.data();
  for (int c = 0; c < count; ++c) {
    const std::string name = join("near-nullspace vector ", c + 1, " of ", count);
    require_partition(vectors[c], rows, name.c_str());
    const InOrder order(rows.context(), vectors[c].context());
    const Scalar* vector = vectors[c].data();
    const VectorKernels<Scalar> kernels(rows);
    kernels.require_finite(vector, name.c_str());
    const double scale = normalizer(kernels.largest(vector));
    for_each(
        rows.context(), "kola::SparseMatrix::copy_mode", rows.locally_owned_size(),
        KOLA_LAMBDA(Offset row) { values[static_cast<std::size_t>(row) * count + c] = widen(vector[row]) * scale; });
  }
  modes.node_size = largest_node_size(rows, NoTranslations<Wide<Scalar>>{values, count});
  modes.translations = modes.node_size > 1 ? modes.node_size : 0;
  return modes;
}

template <class Scalar>
auto NearNullspace<Scalar>::rigid_body_modes(const Partition& rows, InputValues<double> coordinates, int dimension,
                                             Array<Point>& row_points) -> Vectors {
  const Context& context = rows.context();
  const int given = unknowns_per_point(rows, coordinates.size(), dimension);
  Array<double> staging;
  Points points{nullptr, rows.locally_owned_size() / given, dimension};
  collectively(rows.communicator(),
               [&] { points.coordinates = on_device(context, coordinates.data(), coordinates.size(), staging); });
  const Sums<double, 4> centre = find_centre(context, points, rows.first_owned() / given);
  row_points = points_of_rows(rows, points, given, centre);
  const int size = given == 1 ? largest_node_size(rows, PointsDiffer{points}) : given;
  if (size == 1) return {};
  return of_components(rows, row_points.data(), dimension, size);
}

template <class Scalar>
auto NearNullspace<Scalar>::of_components(const Partition& rows, const Point* points, int dimension, int size,
                                          const Index* components) -> Vectors {
  // The modes are the translations, then a constant for each further field, then the rotations.
  const bool is_solid = dimension > 1 && size >= dimension;
  const bool has_rotations = size == 6 && dimension == 3;
  const int constants = has_rotations ? dimension : size;
  const int count = constants + (!is_solid ? 0 : dimension == 3 ? 3 : 1);
  Vectors modes = allocate_modes<Wide<Scalar>>(rows, count, size, constants);
  modes.dimension = is_solid ? dimension : 0;
  Wide<Scalar>* values = modes.values.data();
  for_each(
      rows.context(), "kola::SparseMatrix::rigid_body_modes", rows.locally_owned_size(), KOLA_LAMBDA(Offset row) {
        const int a = components != nullptr ? components[row] : static_cast<int>(row % size);
        Wide<Scalar>* mode = values + static_cast<std::size_t>(row) * count;
        for (int c = 0; c < constants; ++c) mode[c] = a == c ? 1 : 0;
        for (int c = constants; c < count; ++c) {
          const int axis = 3 - (count - c);
          if (a < dimension && a != axis) {  // component a of axis × position
            mode[c] = (axis == (a + 1) % 3 ? 1 : -1) * points[row].coordinates[3 - a - axis];
          } else {
            mode[c] = has_rotations && a == 3 + axis ? 1 : 0;
          }
        }
      });
  return modes;
}

KOLA_INSTANTIATE(NearNullspace);

}  // namespace kola::detail
