#include "block/complement_inverse.hpp"

#include "base/instantiate.hpp"
#include "device/launch.hpp"

namespace kola::detail {
namespace {

/// τ, as the Rayleigh quotient of one cycle's answer to a smooth load. Rows that stand alone, or that a penalty
/// dominates, get next to none of that load.
template <class Scalar>
double smooth_share(Matrix<Scalar>& a, Operator<Scalar>& of_a) {
  auto load = WorkVector<Scalar>::on_all_ranks(a.range());
  auto answer = WorkVector<Scalar>::on_all_ranks(a.range());
  const BlockRows<Scalar> rows = a.rows().rows();
  const Scalar* diagonal = a.inspection().diagonal().data();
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
                                             const SchurParts<Scalar>& parts, bool takes_sign_of_a)
    : fields_(fields),
      of_a_(of_a),
      takes_sign_of_a_(takes_sign_of_a),
      has_own_mass_(!parts.mass && !parts.inverse),
      models_(fields),
      laplacian_part_(WorkVector<Scalar>::on_all_ranks(fields.second.partition)),
      of_mass_(within_field("second", [&] { return as_preconditioner(invert_mass(parts)); })) {
  if (!parts.inverse)
    of_laplacian_ = within_field("second", [&] { return as_preconditioner(parts.of_laplacian(models_.laplacian())); });
  find_weights();
}

template <class Scalar>
void ComplementInverse<Scalar>::refresh() {
  models_.update(fields_);
  within_field("second", [&] {
    of_mass_->refresh();
    if (of_laplacian_) of_laplacian_->refresh();
  });
  find_weights();
}

template <class Scalar>
void ComplementInverse<Scalar>::apply(Vector<Scalar>& p, const Vector<Scalar>& g) {
  of_mass_->apply(p, g, {});
  if (of_laplacian_) of_laplacian_->apply(laplacian_part_, g, {});
  VectorKernels<Scalar>(p.partition())
      .combine(p.data(), mass_weight_, p.data(), laplacian_weight_, of_laplacian_ ? laplacian_part_.data() : p.data());
}

template <class Scalar>
LinearOperator<Scalar> ComplementInverse<Scalar>::invert_mass(const SchurParts<Scalar>& parts) const {
  if (has_own_mass_) return parts.of_mass(models_.mass());
  const Partition& field = fields_.second.partition;
  const LinearOperator<Scalar> given = parts.inverse ? *parts.inverse : parts.mass->shared();
  if (given.range() != field || given.domain() != field || given.context() != field.context())
    throw UsageError("the second field has ", field.size(), " rows, but the operator for it is ", given.m(), " by ",
                     given.n(), ". It needs the matrix's context, and on each rank that rank's rows of the field.");
  return parts.inverse ? given : parts.of_mass(parts.mass->shared());
}

template <class Scalar>
void ComplementInverse<Scalar>::find_weights() {
  Matrix<Scalar>& a = *fields_.a;
  const int sign_of_a = a.inspection().diagonal_facts().is_mostly_positive() ? 1 : -1;
  const int flip = takes_sign_of_a_ ? sign_of_a * models_.sign() : 1;
  const double share = of_laplacian_ ? smooth_share<Scalar>(a, of_a_) : 0;
  mass_weight_ = flip * (has_own_mass_ ? larger(1 - share, 0.0) : models_.sign());
  laplacian_weight_ = flip * share;
}

KOLA_INSTANTIATE(ComplementInverse);

}  // namespace kola::detail
