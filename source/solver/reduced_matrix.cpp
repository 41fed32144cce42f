#include "solver/reduced_matrix.hpp"

#include "base/instantiate.hpp"
#include "base/wordings.hpp"
#include "parallel/reductions.hpp"
#include "solver/embedded.hpp"
#include "sparse/all_columns.hpp"
#include "sparse/structure.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
bool keeps_dirichlet_columns(Matrix<Scalar>& matrix) {
  const RowKinds::Lookup kinds = matrix.inspection().row_kinds().lookup();
  const Array<double> mark_array = on_all_columns(
      matrix.rows(), KOLA_LAMBDA(Index row) { return kinds[row] == RowKind::dirichlet ? 1.0 : 0.0; });
  const double* marks = mark_array.data();
  const BlockRows<Scalar> rows = matrix.rows().rows();
  const auto look = KOLA_LAMBDA(Index row, Flags & found) {
    rows.for_each_entry(row, [&](const Scalar& value, Index column) {
      if (column != row && marks[column] != 0 && value != Scalar(0)) found.bits = 1;
    });
  };
  return reduce_over_ranks<Flags>(matrix.context(), "kola::Solver::find_kept_columns", rows.rows, look).bits != 0;
}

/// Dirichlet rows do no harm if they are uncoupled, have the sign of the others and leave the node blocks whole.
template <class Scalar>
bool needs_copy(Matrix<Scalar>& matrix) {
  const RowKinds& rows = matrix.inspection().row_kinds();
  if (rows.count(RowKind::empty) > 0) return !rows.is_diagonal;
  return rows.count(RowKind::dirichlet) > 0 &&
         (rows.census.unpadded[0] > 0 || !matrix.inspection().diagonal_facts().has_one_sign() ||
          keeps_dirichlet_columns(matrix));
}

template <class Scalar>
int node_size_of(const Matrix<Scalar>& matrix) {
  const int of_pattern = common_block_size(matrix.rows());
  return matrix.hints().near_nullspace ? matrix.hints().near_nullspace->node_size : of_pattern;
}

template <class T>
Array<T> for_each_row_of(const Partition& rows) {
  return made_collectively(rows.communicator(), [&] { return Array<T>(rows.context(), rows.locally_owned_size()); });
}

/// The rows of the nodes that are not eliminated as a whole.
Subset remaining_rows(const Partition& whole, RowKinds::Lookup kinds, int node_size) {
  const Array<std::uint8_t> mark_array = for_each_row_of<std::uint8_t>(whole);
  std::uint8_t* marks = mark_array.data();
  for_each(
      whole.context(), "kola::Solver::mark_remaining_rows", whole.locally_owned_size(), KOLA_LAMBDA(Index row) {
        marks[row] = 0;
        for (int a = 0; a < node_size; ++a)
          if (!is_eliminated(kinds[row - row % node_size + a])) marks[row] = 1;
      });
  return Subset::marked(whole, marks, 1);
}

/// What uncouples the eliminated rows that remain: a factor of zero for their columns, and the largest diagonal of
/// their node for their own.
template <class Scalar>
struct Uncoupling {
  Array<double> factors;
  Array<Scalar> diagonal;

  Scales scales() const { return {true, factors.data(), factors.data()}; }

  void load(Matrix<Scalar>& matrix, int node_size) {
    const RowKinds::Lookup kinds = matrix.inspection().row_kinds().lookup();
    const Scalar* old_diagonal = matrix.inspection().diagonal().data();
    double* factor = factors.data();
    Scalar* new_diagonal = diagonal.data();
    for_each(
        matrix.context(), "kola::Solver::uncouple_rows", static_cast<Offset>(factors.size()), KOLA_LAMBDA(Index row) {
          Scalar largest = 0;
          for (Index i = row - row % node_size; i < row - row % node_size + node_size; ++i)
            if (!is_eliminated(kinds[i]) && magnitude(old_diagonal[i]) > magnitude(largest)) largest = old_diagonal[i];
          factor[row] = is_eliminated(kinds[row]) ? 0 : 1;
          new_diagonal[row] = !is_eliminated(kinds[row]) ? Scalar(0) : largest != Scalar(0) ? largest : Scalar(1);
        });
  }
};

}  // namespace

template <class Scalar>
struct ReducedMatrix<Scalar>::Copy {
  explicit Copy(Matrix<Scalar>& whole)
      : node_size(node_size_of(whole)),
        rows(remaining_rows(whole.range(), whole.inspection().row_kinds().lookup(), node_size)),
        uncoupling{for_each_row_of<double>(whole.range()), for_each_row_of<Scalar>(whole.range())},
        submatrix((uncoupling.load(whole, node_size), whole), rows, rows, uncoupling.scales(),
                  uncoupling.diagonal.data()) {
    submatrix.inherit_hints(whole);
    submatrix->hints().fields_with_fixed_rows = whole.hints().fields;
  }

  /// The number in the whole of a row of the submatrix.
  GlobalIndex original_row(const Partition& whole, GlobalIndex row) const {
    Sums<GlobalIndex> original;
    if (rows.partition.owner(row) == whole.communicator().rank())
      original[0] =
          whole.first_owned() + download(whole.context(), rows.picks.data() + (row - rows.partition.first_owned()));
    return join_across(whole.communicator(), original)[0];
  }

  int node_size;
  Subset rows;
  Uncoupling<Scalar> uncoupling;
  Submatrix<Scalar> submatrix;
};

template <class Scalar>
ReducedMatrix<Scalar>::ReducedMatrix(const SparseMatrix<Scalar>& whole)
    : whole_(whole),
      checksum_(whole_.get().inspection().row_kinds().census.eliminated[0]),
      revision_(whole_.get().revision()),
      copy_(needs_copy(whole_.get()) ? std::make_unique<Copy>(whole_.get()) : nullptr) {}

template <class Scalar>
ReducedMatrix<Scalar>::~ReducedMatrix() = default;

template <class Scalar>
bool ReducedMatrix<Scalar>::is_current() const {
  Matrix<Scalar>& whole = whole_.get();
  if (revision_ == whole.revision()) return true;
  return copy_ ? checksum_ == whole.inspection().row_kinds().census.eliminated[0] : !needs_copy(whole);
}

template <class Scalar>
void ReducedMatrix<Scalar>::update() {
  Matrix<Scalar>& whole = whole_.get();
  if (copy_ && revision_ != whole.revision()) {
    copy_->uncoupling.load(whole, copy_->node_size);
    copy_->submatrix.update(whole);
  }
  revision_ = whole.revision();
}

template <class Scalar>
Matrix<Scalar>& ReducedMatrix<Scalar>::get() const {
  return copy_ ? *copy_->submatrix : whole_.get();
}

template <class Scalar>
LinearOperator<Scalar> ReducedMatrix<Scalar>::preconditioner(const Make& make) const {
  if (!copy_) return make(whole_.shared());
  const Partition& whole = whole_.get().range();
  try {
    return LinearOperator<Scalar>(
        std::make_shared<Embedded<Scalar>>(whole, copy_->rows, copy_->rows, Scales(), make(copy_->submatrix.shared())));
  } catch (const SetupError& error) {
    const auto original_row = [&](GlobalIndex row) { return copy_->original_row(whole, row); };
    throw SetupError(renumbered(as_on_first_rank(whole.communicator(), error), original_row));
  }
}

KOLA_INSTANTIATE(ReducedMatrix);

}  // namespace kola::detail
