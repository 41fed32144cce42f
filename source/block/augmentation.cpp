// The augmented Lagrangian preconditioner (Golub and Greif, SISC 24, 2003). Adding B W⁻¹ times the constraints to the
// first equation gives
//
//   [A + B W⁻¹C, B; C, 0] [u; λ] = [f + B W⁻¹g; g],
//
// whose first block is regular even for a body that only its ties hold, and whose Schur complement is near −W. Here
// γ W is the diagonal of C Δ⁻¹B, so that each constraint acts as a spring γ times as stiff as the unknowns that it
// joins. Redundant constraints do no harm, as W is diagonal.
#include "base/instantiate.hpp"
#include "block/constraint_stage.hpp"
#include "operator/computed_matrix.hpp"
#include "sparse/entrywise.hpp"
#include "sparse/spgemm/multiply.hpp"

namespace kola::detail {
namespace {

/// W⁻¹, with zero for a constraint that meets no stiffness.
template <class Scalar>
void find_stiffnesses(Scalar* stiffnesses, const Fields<Scalar>& fields) {
  // Stiffer springs make the complement more accurate, and multigrid slower.
  constexpr double gamma = 3;
  const Scalar* diagonal = fields.a->inspection().diagonal().data();
  const Array<double> weights = on_all_columns(
      fields.a->rows(),
      KOLA_LAMBDA(Index row) { return diagonal[row] != Scalar(0) ? 1 / magnitude(diagonal[row]) : 0; });
  const Array<Scalar> compliance_array = diagonal_of_product(fields.c->rows(), weights.data(), fields.b->rows());
  const Scalar* compliances = compliance_array.data();
  const double factor = fields.a->inspection().diagonal_facts().is_mostly_positive() ? gamma : -gamma;
  for_each(
      fields.a->context(), "kola::Constraints::find_stiffnesses", fields.c->rows().graph.rows, KOLA_LAMBDA(Index row) {
        stiffnesses[row] = compliances[row] != Scalar(0) ? Scalar(factor / widen(compliances[row])) : Scalar(0);
      });
}

template <class Scalar>
void multiply_rows(BlockMatrix<Scalar>& result, const BlockMatrix<Scalar>& matrix, const Scalar* factors) {
  map_entries(
      result, matrix, KOLA_LAMBDA(Index row, Index /*column*/, Scalar entry) { return entry * factors[row]; });
}

template <class Scalar>
class Augmentation final : public ConstraintStage<Scalar> {
 public:
  Augmentation(const SparseMatrix<Scalar>& matrix, const FieldMarks& marks,
               const typename ConstraintStage<Scalar>::Make& make)
      : ConstraintStage<Scalar>(matrix, marks, "met by augmentation"),
        stiffnesses_(WorkVector<Scalar>::on_all_ranks(fields_.second.partition)),
        springs_(this->context()) {
    this->set_up(make);
  }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    const VectorKernels<Scalar> kernels(v_.g.partition());
    v_.split(src);
    kernels.multiply(v_.g.data(), stiffnesses_.data(), v_.g.data());
    kernels.scale(v_.p.data(), -1, v_.g.data());  // λ = −W⁻¹g
    kernels.scale(v_.g.data(), 2, v_.g.data());
    fields_.b->apply_and_add(v_.f, v_.f, 1, v_.g);  // f + B W⁻¹g − Bλ
    this->inner_->apply(v_.u, v_.f, {});
    v_.merge(dst, dots);
  }

 private:
  using ConstraintStage<Scalar>::fields_;
  using ConstraintStage<Scalar>::v_;

  void prepare_parts() override {
    this->inner_->prepare();
    fields_.b->prepare();
  }

  void compute() override {
    const BlockMatrix<Scalar>& b = fields_.b->rows();
    BlockMatrix<Scalar> weighted(this->context());
    find_stiffnesses(stiffnesses_.data(), fields_);
    multiply_rows(weighted, fields_.c->rows(), stiffnesses_.data());
    multiply(springs_, b, b.values.data(), weighted);
    augmented_.compute(this->context(), [&](BlockMatrix<Scalar>& sum) { add(sum, 1, fields_.a->rows(), 1, springs_); });
  }

  SparseMatrix<Scalar> unconstrained() const override { return augmented_.shared(); }

  WorkVector<Scalar> stiffnesses_;
  BlockMatrix<Scalar> springs_;  ///< B W⁻¹C
  ComputedMatrix<Scalar> augmented_;
};

}  // namespace

template <class Scalar>
LinearOperator<Scalar> make_augmentation(const SparseMatrix<Scalar>& matrix, const FieldMarks& marks,
                                         const typename ConstraintStage<Scalar>::Make& make) {
  return LinearOperator<Scalar>(std::make_shared<Augmentation<Scalar>>(matrix, marks, make));
}

#define KOLA_MAKE(Scalar)                                                                           \
  template LinearOperator<Scalar> make_augmentation(const SparseMatrix<Scalar>&, const FieldMarks&, \
                                                    const ConstraintStage<Scalar>::Make&);
KOLA_FOR_EACH_SCALAR(KOLA_MAKE)
#undef KOLA_MAKE

}  // namespace kola::detail
