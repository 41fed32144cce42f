#pragma once

#include "block/field_vectors.hpp"
#include "block/multipliers.hpp"
#include "precondition/matrix_preconditioner.hpp"

namespace kola::detail {

/// A preconditioner for [A B; C 0], whose second field is one kind of multiplier. It hands a matrix without them to an
/// inner preconditioner. Its constructor ends with set_up().
template <class Scalar>
class ConstraintStage : public MatrixPreconditioner<Scalar> {
 public:
  using Make = std::function<LinearOperator<Scalar>(const SparseMatrix<Scalar>&)>;

  /// `treatment` completes the report's sentence.
  ConstraintStage(const SparseMatrix<Scalar>& matrix, const FieldMarks& marks, const char* treatment)
      : MatrixPreconditioner<Scalar>(matrix, "constraints", "the preconditioner for constraints"),
        fields_(this->matrix(), marks),
        v_(fields_),
        treatment_(treatment) {}

  bool can_replay() const override { return inner_->can_replay(); }
  bool is_narrowed() const override { return inner_->is_narrowed(); }
  ApproximateInverse<Scalar>* core() override { return inner_.get(); }

  Work work() override {
    constexpr double passes_to_set_up = 30;  // an estimate for the blocks and two sparse products
    const auto entries = static_cast<double>(this->matrix().entries());
    const Work inner = inner_->work();
    return {inner.apply + entries + 2 * iteration_latency, inner.refresh + passes_to_set_up * entries / 2,
            inner.rebuild + passes_to_set_up * entries};
  }

  void add_notes(std::vector<std::string>& notes) override {
    const GlobalIndex count = v_.g.size();
    notes.push_back(join(count, count == 1 ? " constraint is " : " constraints are ", treatment_, "."));
    inner_->add_notes(notes);
  }

 protected:
  void set_up(const Make& make) {
    this->refresh();
    const SparseMatrix<Scalar> rest = unconstrained();
    rest.storage()->hints() = fields_.a->hints();
    inner_ = as_preconditioner(explaining_row_numbers([&] { return make(rest); }));
  }

  /// Follows the update of the fields. @throws SetupError if the constraints have changed their kind.
  virtual void compute() = 0;

  virtual SparseMatrix<Scalar> unconstrained() const = 0;

  Fields<Scalar> fields_;
  FieldVectors<Scalar> v_;
  SharedInverse<Scalar> inner_;

 private:
  template <class SetUp>
  static auto explaining_row_numbers(const SetUp& set_up) {
    try {
      return set_up();
    } catch (const SetupError& error) {
      throw SetupError(prefixed("counting the rows without those of the constraints: ", error));
    }
  }

  void update(Matrix<Scalar>& matrix) final {
    if (inner_) fields_.update(matrix);
    compute();
    if (inner_) explaining_row_numbers([&] { inner_->refresh(); });
  }

  const char* treatment_;
};

/// For `dense` or `pivoted` constraints. Collective, as is the next.
template <class Scalar>
LinearOperator<Scalar> make_null_space_method(const SparseMatrix<Scalar>& matrix, const FieldMarks& marks,
                                              Constraint kind, const typename ConstraintStage<Scalar>::Make& make);

template <class Scalar>
LinearOperator<Scalar> make_augmentation(const SparseMatrix<Scalar>& matrix, const FieldMarks& marks,
                                         const typename ConstraintStage<Scalar>::Make& make);

}  // namespace kola::detail
