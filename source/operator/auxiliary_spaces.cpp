#include "operator/auxiliary_spaces.hpp"

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"
#include "sparse/all_columns.hpp"
#include "sparse/spgemm/multiply.hpp"
#include "sparse/submatrix.hpp"
#include "vector/work_vector.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
void require_rows_that_sum_to_zero(const BlockMatrix<Scalar>& gradient) {
  const BlockRows<Scalar> rows = gradient.rows();
  const GlobalIndex first = gradient.range.first_owned();
  const auto test = KOLA_LAMBDA(Index row, First & fault) {
    Wide<Scalar> sum = 0;
    rows.for_each_entry(row, [&](const Scalar& value, Index) { sum += widen(value); });
    if (magnitude(sum) > 1e-5 * rows.largest_in_row(row)) fault.add(first + row);  // leaves room for `float`
  };
  const auto fault = reduce_over_ranks<First>(gradient.context(), "kola::Auxiliary::test_gradient", rows.rows, test);
  if (fault.found())
    throw InputError("row ", Position{fault.index},
                     " of the gradient does not sum to zero, as the difference between an ",
                     "edge's two ends would. Keep the columns of all vertices, those on the boundary too.");
}

template <class Scalar>
void require_exact_sequence(const SparseMatrix<Scalar>& curl, const SparseMatrix<Scalar>& gradient) {
  Vector<Scalar> potential(gradient.domain()), field(gradient.range()), flux(curl.range());
  VectorKernels<Scalar>(gradient.domain()).fill_randomly(potential.data(), 0);
  gradient.vmult(field, potential);
  curl.vmult(flux, field);
  if (flux.linfty_norm() > 1e-5 * curl.linfty_norm() * field.linfty_norm())
    throw InputError("the curl of the gradient is not zero. Both must number and orient the edges alike.");
}

template <class Scalar>
Vector<Scalar> axis_of(const Partition& vertices, const double* coordinates, int dimension, int axis) {
  Vector<Scalar> result(vertices);
  Scalar* x = result.data();
  const GlobalIndex first = vertices.first_owned();
  const auto pick = KOLA_LAMBDA(Index vertex, First & fault) {
    const double coordinate = coordinates[static_cast<std::size_t>(vertex) * dimension + axis];
    if (!is_finite(coordinate)) fault.add(first + vertex);
    x[vertex] = Scalar(coordinate);
  };
  const auto fault =
      reduce_over_ranks<First>(vertices.context(), "kola::Auxiliary::pick_axis", vertices.locally_owned_size(), pick);
  if (fault.found()) throw InputError("the coordinates of vertex ", Position{fault.index}, " are not finite.");
  return result;
}

template <class Scalar>
BlockMatrix<Scalar> magnitudes_of(const BlockMatrix<Scalar>& matrix) {
  BlockMatrix<Scalar> result(matrix.context());
  result.share_pattern(matrix);
  collectively(matrix.ranks(), [&] { result.allocate_entries(); });
  const Scalar* from = matrix.values.data();
  Scalar* to = result.values.data();
  for_each(
      matrix.context(), "kola::Auxiliary::take_magnitudes", matrix.graph.entries,
      KOLA_LAMBDA(Offset k) { to[k] = Scalar(magnitude(from[k])); });
  return result;
}

/// An unknown of a linear field is that of the constant field which is its mean over the unknown's vertices. `corners`
/// has those vertices, with equal weights, and `constants` the unknowns of each unit vector.
template <class Scalar>
SparseMatrix<Scalar> interpolation_from(const BlockMatrix<Scalar>& corners,
                                        const std::vector<Vector<Scalar>>& constants) {
  const Context& context = corners.context();
  const auto dimension = static_cast<int>(constants.size());
  const GlobalIndex first = corners.domain.first_owned();
  const Array<double> numbers = on_all_columns(
      corners, KOLA_LAMBDA(Index vertex) { return static_cast<double>(first + vertex); });
  const BlockRows<Scalar> from = corners.rows();
  const std::size_t count = static_cast<std::size_t>(from.entries) * dimension;
  Array<GlobalIndex> offset_array, column_array;
  Array<Scalar> value_array;
  collectively(corners.ranks(), [&] {
    offset_array = zeros<GlobalIndex>(context, static_cast<std::size_t>(from.rows) + 1);
    column_array = Array<GlobalIndex>(context, count);
    value_array = Array<Scalar>(context, count);
  });
  const double* number = numbers.data();
  GlobalIndex* offsets = offset_array.data();
  GlobalIndex* columns = column_array.data();
  Scalar* values = value_array.data();
  for (int axis = 0; axis < dimension; ++axis) {
    const Scalar* constant = constants[axis].data();
    for_each(
        context, "kola::Auxiliary::interpolate", from.rows, KOLA_LAMBDA(Index row) {
          double total = 0;
          from.for_each_entry(row, [&](const Scalar& weight, Index) { total += magnitude(weight); });
          offsets[row + 1] = GlobalIndex{from.end(row)} * dimension;
          for (Offset k = from.begin(row); k < from.end(row); ++k) {
            const std::size_t place = static_cast<std::size_t>(k) * dimension + axis;
            columns[place] = static_cast<GlobalIndex>(number[from.columns[k]]) * dimension + axis;
            values[place] = Scalar(widen(constant[row]) * (total > 0 ? magnitude(from.values[k]) / total : 0.0));
          }
        });
  }
  const Partition components = Partition::from_owned_size(GlobalIndex{corners.owned_columns()} * dimension, context);
  return {corners.range, components, {offsets, offset_array.size()}, {columns, count}, {values, count}};
}

/// The flux of the unit vector eₐ is the curl of the field x_b e_c, for a, b and c in cyclic order. An edge's unknown
/// of that is the mean of x_b along it, times its own of e_c.
template <class Scalar>
std::vector<Vector<Scalar>> fluxes_of_constants(const SparseMatrix<Scalar>& curl, const SparseMatrix<Scalar>& to_edges,
                                                const std::vector<Vector<Scalar>>& axes) {
  std::vector<Vector<Scalar>> fluxes;
  Vector<Scalar> nodal(to_edges.domain()), potential(to_edges.range());
  for (int a = 0; a < 3; ++a) {
    const Scalar* x = axes[(a + 1) % 3].data();
    Scalar* field = nodal.data();
    for_each(
        curl.context(), "kola::Auxiliary::potential", nodal.locally_owned_size(),
        KOLA_LAMBDA(Index i) { field[i] = i % 3 == (a + 2) % 3 ? x[i / 3] : Scalar(0); });
    to_edges.vmult(potential, nodal);
    curl.vmult(fluxes.emplace_back(curl.range()), potential);
  }
  return fluxes;
}

template <class Scalar>
std::shared_ptr<Matrix<Scalar>> rows_of(const Matrix<Scalar>& matrix, const Subset& rows,
                                        const Array<double>* factors) {
  const Partition& domain = matrix.domain();
  Array<double> ones;
  collectively(matrix.ranks(), [&] { ones = Array<double>(matrix.context(), domain.locally_owned_size()); });
  fill<double>(matrix.context(), ones.data(), domain.locally_owned_size(), 1);
  BlockMatrix<Scalar> part(matrix.context());
  extract_submatrix(part, matrix.rows(), rows, Subset::all(domain),
                    factors != nullptr ? Scales{true, factors->data(), ones.data()} : Scales());
  return std::make_shared<Matrix<Scalar>>(std::move(part));
}

void require_plane_or_space(int dimension) {
  if (dimension != 2 && dimension != 3) throw InputError("edge elements have 2 or 3 dimensions, not ", dimension, ".");
}

}  // namespace

template <class Scalar>
typename AuxiliarySpaces<Scalar>::Shared AuxiliarySpaces<Scalar>::of_lowest_order(const SparseMatrix<Scalar>* curl,
                                                                                  const SparseMatrix<Scalar>& gradient,
                                                                                  InputValues<double> coordinates,
                                                                                  int dimension) {
  const Partition& vertices = gradient.domain();
  const BlockMatrix<Scalar>& ends = gradient.storage()->rows();
  Array<double> staging;
  const double* points = nullptr;
  collectively(vertices.communicator(), [&] {
    require_plane_or_space(dimension);
    if (coordinates.size() != static_cast<std::size_t>(vertices.locally_owned_size()) * dimension)
      throw InputError("there are ", coordinates.size(), " coordinates, but the gradient's ",
                       vertices.locally_owned_size(), " columns need ", dimension, " each.");
    points = on_device(vertices.context(), coordinates.data(), coordinates.size(), staging);
  });
  require_rows_that_sum_to_zero(ends);
  std::vector<Vector<Scalar>> axes, tangents;
  for (int axis = 0; axis < dimension; ++axis) {
    axes.push_back(axis_of<Scalar>(vertices, points, dimension, axis));
    gradient.vmult(tangents.emplace_back(gradient.range()), axes.back());
  }
  const SparseMatrix<Scalar> to_edges = interpolation_from(ends, tangents);
  if (curl == nullptr)
    return std::make_shared<const AuxiliarySpaces>(
        AuxiliarySpaces{gradient.storage()->copy(), to_edges.storage(), dimension, nullptr});

  if (curl->domain() != gradient.range())
    throw InputError("the curl has ", curl->n(), " columns, but must have the gradient's ", gradient.m(),
                     " rows, shared alike among the ranks.");
  require_exact_sequence(*curl, gradient);
  const BlockMatrix<Scalar> sides = magnitudes_of(curl->storage()->rows());
  BlockMatrix<Scalar> corners(vertices.context());
  multiply<Scalar>(corners, sides, sides.values.data(), magnitudes_of(ends));
  const SparseMatrix<Scalar> to_faces = interpolation_from(corners, fluxes_of_constants(*curl, to_edges, axes));
  const auto of_edges =
      std::make_shared<const AuxiliarySpaces>(AuxiliarySpaces{nullptr, to_edges.storage(), dimension, nullptr});
  return std::make_shared<const AuxiliarySpaces>(
      AuxiliarySpaces{curl->storage()->copy(), to_faces.storage(), dimension, of_edges});
}

template <class Scalar>
typename AuxiliarySpaces<Scalar>::Shared AuxiliarySpaces<Scalar>::of_any_order(
    const SparseMatrix<Scalar>& derivative, const SparseMatrix<Scalar>& interpolation,
    const SparseMatrix<Scalar>* of_edges, int dimension) {
  const auto copy = [dimension](const SparseMatrix<Scalar>& matrix, const Partition& unknowns) {
    collectively(unknowns.communicator(), [&] {
      require_plane_or_space(dimension);
      if (matrix.range() != unknowns || matrix.domain().locally_owned_size() % dimension != 0)
        throw InputError("an interpolation is ", matrix.m(), " by ", matrix.n(), ", but needs ", unknowns.size(),
                         " rows, and on each rank ", dimension, " columns for each node.");
    });
    return matrix.storage()->copy();
  };
  AuxiliarySpaces spaces{derivative.storage()->copy(), copy(interpolation, derivative.range()), dimension, nullptr};
  if (of_edges != nullptr)
    spaces.of_potentials = std::make_shared<const AuxiliarySpaces>(
        AuxiliarySpaces{nullptr, copy(*of_edges, derivative.domain()), dimension, nullptr});
  return std::make_shared<const AuxiliarySpaces>(std::move(spaces));
}

template <class Scalar>
typename AuxiliarySpaces<Scalar>::Shared AuxiliarySpaces<Scalar>::restricted_to(const Subset& rows,
                                                                                const Array<double>* factors) const {
  return std::make_shared<const AuxiliarySpaces>(
      AuxiliarySpaces{derivative ? rows_of(*derivative, rows, factors) : nullptr,
                      rows_of(*interpolation, rows, factors), dimension, of_potentials});
}

#define KOLA_MAKE(Scalar) template struct AuxiliarySpaces<Scalar>;
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
