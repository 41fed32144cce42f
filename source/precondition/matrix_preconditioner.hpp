#pragma once

#include "operator/approximate_inverse.hpp"
#include "operator/matrix.hpp"

namespace kola::detail {

/// A preconditioner that computes its numbers from the entries of a square matrix. Its constructor ends with
/// refresh(). If an update() fails, it refuses to be used until a later one succeeds.
template <class Scalar>
class MatrixPreconditioner : public ApproximateInverse<Scalar> {
 public:
  /// `title` is for messages.
  MatrixPreconditioner(const SparseMatrix<Scalar>& matrix, std::string name, const char* title)
      : ApproximateInverse<Scalar>(square_partition(matrix, title), std::move(name)), matrix_(matrix) {}

  void refresh() final {
    Matrix<Scalar>& entries = matrix();
    entries.require_finite();
    check(entries);
    if (!std::exchange(has_numbers_, false)) start_over();
    update(entries);
    has_numbers_ = true;
  }

  void prepare() final {
    require_numbers();
    prepare_parts();
  }

 protected:
  /// @throws UsageError if the matrix has taken a new pattern.
  Matrix<Scalar>& matrix() const { return matrix_.get(); }

  /// Whether it has the numbers of this very matrix, current or not.
  bool has_numbers_of(const Operator<Scalar>& other) const { return has_numbers_ && matrix_.is(other); }

  void require_numbers() const {
    if (!has_numbers_)
      throw UsageError("the last refresh of this preconditioner (", this->name(),
                       ") failed. Refresh it again before use.");
  }

  /// Throws SetupError if the values do not suit the method. The old numbers then still serve.
  virtual void check(Matrix<Scalar>& /*entries*/) const {}

  /// Drops what update() would reuse. It precedes the first update(), and any after one that has failed.
  virtual void start_over() {}

  /// Computes the numbers.
  virtual void update(Matrix<Scalar>& entries) = 0;

  /// As Operator::prepare.
  virtual void prepare_parts() {}

 private:
  BoundMatrix<Scalar> matrix_;
  bool has_numbers_ = false;
};

}  // namespace kola::detail
