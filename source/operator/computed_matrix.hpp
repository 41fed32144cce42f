#pragma once

#include "operator/matrix.hpp"

namespace kola::detail {

/// A SparseMatrix that an operation of the sparse layer makes, and later renews.
template <class Scalar>
class ComputedMatrix {
 public:
  /// Calls write(BlockMatrix&) with the result of the last call, if there was one. Collective.
  template <class Write>
  void compute(const Context& context, const Write& write) {
    BlockMatrix<Scalar> first(context);
    write(matrix_ ? matrix_->rows() : first);
    if (!matrix_) matrix_ = std::make_shared<Matrix<Scalar>>(std::move(first));
    matrix_->values_changed();
  }

  Matrix<Scalar>& operator*() const { return *matrix_; }
  Matrix<Scalar>* operator->() const { return matrix_.get(); }
  SparseMatrix<Scalar> shared() const { return SparseMatrix<Scalar>(matrix_); }

 private:
  std::shared_ptr<Matrix<Scalar>> matrix_;
};

}  // namespace kola::detail
