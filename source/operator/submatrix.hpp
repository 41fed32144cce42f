#pragma once

#include "operator/matrix.hpp"
#include "sparse/submatrix.hpp"

namespace kola::detail {

/// A SparseMatrix of another's entries: one of its blocks, or all of it permuted and scaled. All members are
/// collective.
template <class Scalar>
class Submatrix {
 public:
  /// The arguments are those of extract_submatrix(), and all but the `whole` must outlive this.
  Submatrix(const Matrix<Scalar>& whole, const Subset& rows, const Subset& columns, Scales scales = {},
            const Scalar* diagonal = nullptr)
      : rows_(rows), columns_(columns), scales_(scales), diagonal_(diagonal) {
    BlockMatrix<Scalar> part(whole.context());
    extract(part, whole);
    matrix_ = std::make_shared<Matrix<Scalar>>(std::move(part));
  }

  /// Takes the whole's current values.
  void update(const Matrix<Scalar>& whole) {
    extract(matrix_->rows(), whole);
    matrix_->note_finite_values();
  }

  /// Gives it the whole's hints, as far as they concern its columns.
  void inherit_hints(const Matrix<Scalar>& whole, Scales scales = {}) {
    matrix_->hints() = whole.hints().restricted_to(columns_, scales, matrix_->rows());
  }

  Matrix<Scalar>& operator*() const { return *matrix_; }
  Matrix<Scalar>* operator->() const { return matrix_.get(); }
  SparseMatrix<Scalar> shared() const { return SparseMatrix<Scalar>(matrix_); }

 private:
  void extract(BlockMatrix<Scalar>& part, const Matrix<Scalar>& whole) const {
    whole.require_finite();
    extract_submatrix(part, whole.rows(), rows_, columns_, scales_, diagonal_);
  }

  const Subset& rows_;
  const Subset& columns_;
  Scales scales_;
  const Scalar* diagonal_;
  std::shared_ptr<Matrix<Scalar>> matrix_;
};

}  // namespace kola::detail
