#pragma once

#include <kola/algebra/sparse_matrix.hpp>
#include <optional>

#include "algebra/import.hpp"
#include "algebra/inspection.hpp"

namespace kola::detail {

/// The storage behind a SparseMatrix, which its solvers and preconditioners share.
template <class Scalar>
class Matrix final : public Action<Scalar> {
 public:
  /// Leaves the values unset.
  Matrix(const Partition& range, const Partition& domain, const SharedPattern& pattern);

  /// Copies the values.
  Matrix(const Shape& shape, const SharedPattern& pattern, InputValues<Scalar> values);

  /// Aliases the values.
  Matrix(const Shape& shape, const SharedPattern& pattern, const View<Scalar>& values);

  /// Takes the place of `other`, for all who share this.
  void become(Matrix&& other);

  std::shared_ptr<Matrix> copy() const;
  std::shared_ptr<Matrix> copy_transposed() const;

  /// These throw InputError for a value that is not finite; update() does so before it changes anything.
  void update(InputValues<Scalar> values);
  void values_changed();

  /// Multiplies by `factor`, or divides by it.
  void scale(Scalar factor, bool divide);

  void set_backend(Backend backend);

  const LocalMatrix<Scalar>& local() const { return *local_; }
  Inspection<Scalar>& inspection();

  double frobenius_norm() const;
  double largest_row_sum() const;

  std::string name() const override { return "user"; }
  void prepare() override { local_->product(); }
  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override;
  void apply_and_add(Vector<Scalar>& dst, const Vector<Scalar>& addend, int sign, const Vector<Scalar>& src) override;
  Matrix& transposed() override;
  bool can_replay() const override { return local_->backend() == Backend::kola; }
  PenaltyRows<Scalar> penalty_rows() override { return inspection().penalty_rows(); }
  void add_notes(std::vector<std::string>& notes) override;

 private:
  void forget_values();

  std::unique_ptr<LocalMatrix<Scalar>> local_;
  View<Scalar> wrapped_;  ///< The caller's values, if the local ones are only a tidy copy of them.
  std::optional<Inspection<Scalar>> inspection_;
  std::shared_ptr<Matrix> transposed_;
  bool transposed_is_current_ = false;
};

/// A matrix as a solver or preconditioner holds it: along with the pattern that it was set up for.
template <class Scalar>
class BoundMatrix {
 public:
  explicit BoundMatrix(const SparseMatrix<Scalar>& matrix)
      : matrix_(matrix.storage()), pattern_(matrix_->local().shared_pattern()) {}

  /// @throws UsageError if the matrix has taken a new pattern.
  Matrix<Scalar>& get() const {
    if (matrix_->local().shared_pattern() != pattern_)
      throw UsageError("the matrix has a new pattern. Call reinit on its solver, or initialize on its preconditioner.");
    return *matrix_;
  }

 private:
  std::shared_ptr<Matrix<Scalar>> matrix_;
  SharedPattern pattern_;
};

}  // namespace kola::detail
