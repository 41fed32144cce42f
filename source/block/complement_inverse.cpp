#include "block/complement_inverse.hpp"

#include "base/instantiate.hpp"
#include "device/launch.hpp"

namespace kola::detail {
namespace {

/// τ, as the Rayleigh quotient of one cycle's answer to a smooth load. Rows that stand alone, or that a penalty
/// dominates, get next to none of that load.
template <class Scalar>
double smooth_share(Matrix<Scalar>& a, const Scalar* diagonal, Operator<Scalar>& of_a) {
  auto load = WorkVector<Scalar>::on_all_ranks(a.range());
  auto answer = WorkVector<Scalar>::on_all_ranks(a.range());
  const BlockRows<Scalar> rows = a.rows().rows();
  Scalar* f = load.data();
  for_each(
      a.context(), "kola::Schur::smooth_load", rows.rows, KOLA_LAMBDA(Index row) {
        double others = 0;
        rows.for_each_entry(row, [&](const Scalar& value, Index column) {
          if (column != row) others += magnitude(value);
        });
        f[row] = static_cast<RealOf<Scalar>>(smaller(others, magnitude(diagonal[row])));
      });
  of_a.prepare();
  of_a.apply(answer, load, {});
  a.prepare();
  a.apply(load, answer, {});
  const VectorKernels<Scalar> kernels(a.range());
  const double energy = magnitude(kernels.inner_product(answer.data(), f));
  kernels.multiply(f, diagonal, answer.data());
  const double share = energy / magnitude(kernels.inner_product(answer.data(), f));
  return is_finite(share) ? share : 1;
}

}  // namespace

template <class Scalar>
ComplementInverse<Scalar>::ComplementInverse(const Fields<Scalar>& fields, ApproximateInverse<Scalar>& of_a,
                                             const SchurParts<Scalar>& parts, SchurComplement model,
                                             bool takes_sign_of_a)
    : fields_(fields),
      of_a_(of_a),
      takes_sign_of_a_(takes_sign_of_a),
      has_own_mass_(!parts.mass && !parts.inverse),
      is_blended_(model == SchurComplement::automatic && !parts.inverse),
      models_(fields, /*with_mass=*/has_own_mass_ && model != SchurComplement::laplacian),
      load_(WorkVector<Scalar>::on_all_ranks(fields.second.partition)),
      laplacian_part_(WorkVector<Scalar>::on_all_ranks(fields.second.partition)) {
  update_models();
  const auto with_hints = [&](SparseMatrix<Scalar> matrix) {
    if (parts.hints)
      matrix.storage()->hints() = parts.hints->restricted_to(fields.second, {}, matrix.storage()->rows());
    return matrix;
  };
  within_field("second", [&] {
    if (model != SchurComplement::laplacian || parts.inverse)
      of_mass_ = as_preconditioner(has_own_mass_ ? parts.of_mass(with_hints(models_.mass())) : invert_given(parts));
    if (is_blended_ || !of_mass_)
      of_laplacian_ = as_preconditioner(parts.of_laplacian(with_hints(models_.laplacian())));
  });
  find_weights();
}

template <class Scalar>
void ComplementInverse<Scalar>::refresh() {
  update_models();
  within_field("second", [&] {
    if (of_mass_) of_mass_->refresh();
    if (of_laplacian_) of_laplacian_->refresh();
  });
  find_weights();
}

template <class Scalar>
void ComplementInverse<Scalar>::prepare() {
  if (of_mass_) of_mass_->prepare();
  if (of_laplacian_) of_laplacian_->prepare();
  if (convection_) convection_->prepare();
}

template <class Scalar>
double ComplementInverse<Scalar>::convection_work() const {
  return convection_ ? static_cast<double>(fields_.a->entries() + 2 * fields_.b->entries()) + 4 * iteration_latency : 0;
}

template <class Scalar>
void ComplementInverse<Scalar>::apply(Vector<Scalar>& p, const Vector<Scalar>& g) {
  const VectorKernels<Scalar> kernels(p.partition());
  if (of_laplacian_) of_laplacian_->apply(laplacian_part_, g, {});
  if (convection_) {
    kernels.scale(load_.data(), smooth_share_, g.data());
    convection_->subtract(load_, laplacian_part_);
    of_laplacian_->apply(laplacian_part_, load_, {});
  }
  if (of_mass_) of_mass_->apply(p, g, {});
  kernels.combine(p.data(), flip_ * mass_weight_, (of_mass_ ? p : laplacian_part_).data(),
                  flip_ * (convection_ ? 1 : smooth_share_), of_laplacian_ ? laplacian_part_.data() : p.data());
}

template <class Scalar>
LinearOperator<Scalar> ComplementInverse<Scalar>::invert_given(const SchurParts<Scalar>& parts) const {
  const Partition& field = fields_.second.partition;
  const LinearOperator<Scalar> given = parts.inverse ? *parts.inverse : parts.mass->shared();
  if (given.range() != field || given.domain() != field || given.context() != field.context())
    throw UsageError("the second field has ", field.size(), " rows, but the operator for it is ", given.m(), " by ",
                     given.n(), ". It needs the matrix's context, and on each rank that rank's rows of the field.");
  return parts.inverse ? given : parts.of_mass(parts.mass->shared());
}

template <class Scalar>
void ComplementInverse<Scalar>::update_models() {
  if (!is_blended_ || !has_convection(*fields_.a)) {
    convection_.reset();
  } else {
    if (!convection_) convection_.emplace(fields_);
    convection_->update();
  }
  models_.update(fields_, diagonal());
}

template <class Scalar>
void ComplementInverse<Scalar>::find_weights() {
  Matrix<Scalar>& a = *fields_.a;
  const int sign_of_a = a.inspection().diagonal_facts().is_mostly_positive() ? 1 : -1;
  flip_ = takes_sign_of_a_ ? sign_of_a * models_.sign() : 1;
  smooth_share_ = is_blended_ ? smooth_share<Scalar>(a, diagonal(), of_a_) : of_laplacian_ ? 1 : 0;
  mass_weight_ = !of_mass_ ? 0 : has_own_mass_ ? larger(1 - smooth_share_, 0.0) : models_.sign();
}

KOLA_INSTANTIATE(ComplementInverse);

}  // namespace kola::detail
