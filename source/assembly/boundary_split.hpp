#pragma once

#include "operator/matrix.hpp"
#include "parallel/ghosts.hpp"
#include "parallel/reductions.hpp"
#include "sparse/all_columns.hpp"
#include "sparse/input/distribute.hpp"

namespace kola::detail {

/// Splits a matrix A into A′ + E, where A′ has only a diagonal in the fixed rows and columns, and takes A's place. That
/// diagonal is A's own, or 1 for a zero. E is as small as the boundary. All members are collective.
template <class Scalar>
class BoundarySplit {
 public:
  /// `fixed` is not zero in those of this rank's rows. @throws InputError
  BoundarySplit(const Matrix<Scalar>& matrix, const Scalar* fixed)
      : pattern_(matrix.pattern()), diagonal_(matrix.range()), removed_(find_entries(matrix.rows(), fixed)) {}

  bool has_pattern_of(const Matrix<Scalar>& matrix) const { return matrix.pattern() == pattern_; }

  /// That of A′ in the fixed rows, and zero elsewhere.
  const Scalar* diagonal() const { return diagonal_.data(); }

  /// E
  const SparseMatrix<Scalar>& removed() const { return removed_; }

  void split(Matrix<Scalar>& matrix) {
    const Context& context = matrix.context();
    const BlockRows<Scalar> a = matrix.rows().rows();
    const auto value_array = made_collectively(matrix.ranks(), [&] { return Array<Scalar>(context, places_.size()); });
    const Offset* places = places_.data();
    Scalar* values = value_array.data();
    Scalar* kept = diagonal_.data();
    for_each(
        context, "kola::Dirichlet::split", static_cast<Offset>(places_.size()), KOLA_LAMBDA(Offset i) {
          Scalar& value = a.values[places[i]];
          const Index row = a.row_of(places[i]);
          const bool is_diagonal = a.columns[places[i]] == row;
          const Scalar left = !is_diagonal ? Scalar(0) : value != Scalar(0) ? value : Scalar(1);
          values[i] = value - left;
          value = left;
          if (is_diagonal) kept[row] = left;
        });
    matrix.note_finite_values();
    removed_.update_values({values, value_array.size()});
  }

  // Steps of construction. CUDA lets only public members define kernels.

  /// Lists the places of E's entries, and returns E with zeros.
  SparseMatrix<Scalar> find_entries(const BlockMatrix<Scalar>& matrix, const Scalar* fixed) {
    require_diagonal(matrix, fixed);
    const Array<double> marks = on_all_columns(
        matrix, KOLA_LAMBDA(Index column) { return fixed[column] != Scalar(0) ? 1.0 : 0.0; });
    GlobalCoordinates coordinates;
    Array<Scalar> values;
    collectively(matrix.ranks(), [&] {
      coordinates = list_entries(matrix, marks.data());
      values = zeros<Scalar>(matrix.context(), places_.size());
    });
    return SparseMatrix<Scalar>::from_coo(matrix.range, matrix.domain, {coordinates.rows.data(), values.size()},
                                          {coordinates.columns.data(), values.size()}, {values.data(), values.size()});
  }

  /// `marks` is not zero for the fixed unknowns, ghosts included.
  GlobalCoordinates list_entries(const BlockMatrix<Scalar>& matrix, const double* marks) {
    const Context& context = matrix.context();
    const BlockRows<Scalar> a = matrix.rows();
    const Index owned = a.rows;
    const Offset count = a.entries;
    const Array<Offset> count_array(context, static_cast<std::size_t>(count) + 1);
    Offset* before = count_array.data();
    for_each(
        context, "kola::Dirichlet::count_entries", count,
        KOLA_LAMBDA(Offset k) { before[k] = marks[a.row_of(k)] != 0 || marks[a.columns[k]] != 0 ? 1 : 0; });
    places_ = Array<Offset>(context, counts_to_offsets(context, before, count));

    GlobalCoordinates coordinates{{context, places_.size()}, {context, places_.size()}};
    const Array<GlobalIndex> ghost_array = upload(context, matrix.ghosts);
    const GlobalIndex* ghosts = ghost_array.data();
    const GlobalIndex first = matrix.range.first_owned();
    GlobalIndex* rows = coordinates.rows.data();
    GlobalIndex* columns = coordinates.columns.data();
    Offset* places = places_.data();
    for_each(
        context, "kola::Dirichlet::list_entries", count, KOLA_LAMBDA(Offset k) {
          if (before[k] == before[k + 1]) return;
          const Index column = a.columns[k];
          places[before[k]] = k;
          rows[before[k]] = first + a.row_of(k);
          columns[before[k]] = column < owned ? first + column : ghosts[column - owned];
        });
    return coordinates;
  }

  static void require_diagonal(const BlockMatrix<Scalar>& matrix, const Scalar* fixed) {
    const Graph graph = matrix.graph;
    const GlobalIndex first = matrix.range.first_owned();
    const auto check = KOLA_LAMBDA(Index row, First & fault) {
      if (fixed[row] != Scalar(0) && graph.find(row, row) < 0) fault.add(first + row);
    };
    const First fault =
        reduce_over_ranks<First>(matrix.context(), "kola::Dirichlet::check_diagonal", graph.rows, check);
    if (fault.found())
      throw InputError("row ", Position{fault.index},
                       " is fixed, but the matrix has no entry on its diagonal. Store one, if only a zero.");
  }

 private:
  SharedPattern pattern_;
  Array<Offset> places_;
  Vector<Scalar> diagonal_;
  SparseMatrix<Scalar> removed_;
};

}  // namespace kola::detail
