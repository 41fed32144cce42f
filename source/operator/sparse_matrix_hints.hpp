// The members of SparseMatrix that take hints.
#pragma once

#include "operator/auxiliary_spaces.hpp"
#include "sparse/input/input_checks.hpp"

namespace kola {
namespace detail {

/// @throws InputError unless `derivative` has a row for each of the matrix's; UsageError for another context.
template <class Scalar>
void require_rows_of(const SparseMatrix<Scalar>& matrix, const SparseMatrix<Scalar>& derivative, const char* name,
                     std::vector<Context> contexts = {}) {
  if (derivative.range() != square_partition(matrix, "an auxiliary space"))
    throw InputError("the ", name, " has ", derivative.m(), " rows, but must have the matrix's ", matrix.m(),
                     ", shared alike among the ranks.");
  contexts.push_back(derivative.context());
  for (const Context& context : contexts)
    if (context != matrix.context())
      throw UsageError("the matrix and its hints belong to different contexts. Make all with the same one.");
}

}  // namespace detail

using namespace detail;

template <class Scalar>
void SparseMatrix<Scalar>::set_coordinates(InputValues<double> coordinates, int dimension) {
  const Partition& rows = square_partition(*this, "set_coordinates");
  Array<Point> points;
  storage()->hints().set_near_nullspace(NearNullspace<Scalar>::rigid_body_modes(rows, coordinates, dimension, points));
  storage()->hints().points = std::make_shared<const Array<Point>>(std::move(points));
  storage()->hints().dimension = dimension;
}

template <class Scalar>
void SparseMatrix<Scalar>::set_near_nullspace(const std::vector<Vector<Scalar>>& vectors) {
  storage()->hints().set_near_nullspace(
      NearNullspace<Scalar>::copy(square_partition(*this, "set_near_nullspace"), vectors));
  if (vectors.empty()) storage()->hints().points.reset();
}

template <class Scalar>
void SparseMatrix<Scalar>::set_fields(InputIndices fields) {
  const Partition& range = square_partition(*this, "set_fields");
  if (!on_any_rank(range.communicator(), fields.size() > 0)) return storage()->hints().fields.reset();
  storage()->hints().fields = std::make_shared<const Array<Index>>(made_collectively(range.communicator(), [&] {
    if (fields.size() != static_cast<std::size_t>(range.locally_owned_size()))
      throw InputError("there are ", fields.size(), " field numbers for ", range.locally_owned_size(), " rows.");
    std::vector<Index> checked;
    checked.reserve(fields.size());
    for (const GlobalIndex field : indices_on_host(range.context(), fields)) {
      if (field < 0 || field >= most_fields)
        throw InputError("row ", Position{range.first_owned() + static_cast<GlobalIndex>(checked.size())},
                         " has field ", field, ", but fields count from 0 to ", most_fields - 1, ".");
      checked.push_back(static_cast<Index>(field));
    }
    return upload(range.context(), checked);
  }));
}

template <class Scalar>
void SparseMatrix<Scalar>::set_second_field(InputIndices rows) {
  const Partition& range = square_partition(*this, "set_second_field");
  auto count = static_cast<double>(rows.size());
  sum_numbers(range.communicator(), &count, 1);
  if (count == 0) return storage()->hints().second_field.reset();
  storage()->hints().second_field =
      std::make_shared<const Array<std::uint8_t>>(made_collectively(range.communicator(), [&] {
        std::vector<std::uint8_t> marks(range.locally_owned_size());
        for (const GlobalIndex row : indices_on_host(range.context(), rows)) {
          if (row < 0 || row >= range.locally_owned_size())
            throw InputError("the second field names row ", Position{row}, ", but this rank has ", marks.size(),
                             " rows.");
          marks[row] = 1;
        }
        return upload(range.context(), marks);
      }));
}

template <class Scalar>
void SparseMatrix<Scalar>::set_gradient(const SparseMatrix& gradient, InputValues<double> coordinates, int dimension) {
  require_rows_of(*this, gradient, "gradient");
  storage()->hints().auxiliary_spaces =
      AuxiliarySpaces<Scalar>::of_lowest_order(nullptr, gradient, coordinates, dimension);
}

template <class Scalar>
void SparseMatrix<Scalar>::set_gradient(const SparseMatrix& gradient, const SparseMatrix& interpolation,
                                        int dimension) {
  require_rows_of(*this, gradient, "gradient", {interpolation.context()});
  storage()->hints().auxiliary_spaces =
      AuxiliarySpaces<Scalar>::of_any_order(gradient, interpolation, nullptr, dimension);
}

template <class Scalar>
void SparseMatrix<Scalar>::set_curl(const SparseMatrix& curl, const SparseMatrix& gradient,
                                    InputValues<double> coordinates) {
  require_rows_of(*this, curl, "curl", {gradient.context()});
  storage()->hints().auxiliary_spaces = AuxiliarySpaces<Scalar>::of_lowest_order(&curl, gradient, coordinates, 3);
}

template <class Scalar>
void SparseMatrix<Scalar>::set_curl(const SparseMatrix& curl, const SparseMatrix& face_interpolation,
                                    const SparseMatrix& edge_interpolation) {
  require_rows_of(*this, curl, "curl", {face_interpolation.context(), edge_interpolation.context()});
  storage()->hints().auxiliary_spaces =
      AuxiliarySpaces<Scalar>::of_any_order(curl, face_interpolation, &edge_interpolation, 3);
}

}  // namespace kola
