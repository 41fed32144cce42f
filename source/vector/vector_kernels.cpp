#include "vector/vector_kernels.hpp"

#include "base/instantiate.hpp"
#include "parallel/reductions.hpp"
#include "vector/fused_dots.hpp"

namespace kola::detail {

template <class Scalar>
void VectorKernels<Scalar>::fill(Scalar* u, Scalar a) const {
  for_each(
      context_, "kola::Vector::fill", size_, KOLA_LAMBDA(Offset i) { u[i] = a; });
}

template <class Scalar>
void VectorKernels<Scalar>::copy(Scalar* u, const Scalar* v, const Dots<Scalar>& dots) const {
  compute_rows(context_, "kola::Vector::copy", size_, each_row(KOLA_LAMBDA(Offset i) { return v[i]; }), u, dots);
}

template <class Scalar>
void VectorKernels<Scalar>::fill_randomly(Scalar* u, std::uint64_t seed) const {
  const std::uint64_t first = first_ + (seed << 48);
  for_each(
      context_, "kola::Vector::fill_randomly", size_,
      KOLA_LAMBDA(Offset i) { u[i] = static_cast<RealOf<Scalar>>(uniform(first + i) - 0.5); });
}

template <class Scalar>
void VectorKernels<Scalar>::copy_conjugate(Scalar* u, const Scalar* v) const {
  for_each(
      context_, "kola::Vector::conjugate", size_, KOLA_LAMBDA(Offset i) { u[i] = conjugate(v[i]); });
}

template <class Scalar>
void VectorKernels<Scalar>::shift(Scalar* u, Scalar a) const {
  for_each(
      context_, "kola::Vector::shift", size_, KOLA_LAMBDA(Offset i) { u[i] += a; });
}

template <class Scalar>
void VectorKernels<Scalar>::divide(Scalar* u, Scalar a) const {
  for_each(
      context_, "kola::Vector::divide", size_, KOLA_LAMBDA(Offset i) { u[i] = u[i] / a; });
}

template <class Scalar>
void VectorKernels<Scalar>::multiply(Scalar* u, const Scalar* v, const Scalar* w) const {
  for_each(
      context_, "kola::Vector::multiply", size_, KOLA_LAMBDA(Offset i) { u[i] = v[i] * w[i]; });
}

template <class Scalar>
void VectorKernels<Scalar>::scale(Scalar* u, Wide<Scalar> a, const Scalar* v) const {
  for_each(
      context_, "kola::Vector::scale", size_, KOLA_LAMBDA(Offset i) { u[i] = Scalar(a * widen(v[i])); });
}

template <class Scalar>
void VectorKernels<Scalar>::combine(Scalar* u, Wide<Scalar> a, const Scalar* v, Wide<Scalar> b, const Scalar* w) const {
  for_each(
      context_, "kola::Vector::combine", size_,
      KOLA_LAMBDA(Offset i) { u[i] = Scalar(a * widen(v[i]) + b * widen(w[i])); });
}

template <class Scalar>
void VectorKernels<Scalar>::add_two(Scalar* u, Scalar a, const Scalar* v, Scalar b, const Scalar* w) const {
  for_each(
      context_, "kola::Vector::add_two", size_, KOLA_LAMBDA(Offset i) { u[i] += a * v[i] + b * w[i]; });
}

template <class Scalar>
void VectorKernels<Scalar>::take_dots(const Scalar* u, const Dots<Scalar>& dots) const {
  using Result = Sums<Wide<Scalar>, 2>;
  if (!dots) return;
  reduce<Result>(
      context_, "kola::Vector::take_dots", size_, KOLA_LAMBDA(Offset i, Result & sums) { dots.add(i, u[i], sums); },
      dots);
}

template <class Scalar>
Wide<Scalar> VectorKernels<Scalar>::inner_product(const Scalar* u, const Scalar* v) const {
  using Sum = Sums<Wide<Scalar>>;
  return reduce_over_ranks<Sum>(
      context_, "kola::Vector::dot", size_, KOLA_LAMBDA(Offset i, Sum & total) { total[0] += inner(u[i], v[i]); })[0];
}

template <class Scalar>
Wide<Scalar> VectorKernels<Scalar>::add_and_dot(Scalar* u, Scalar a, const Scalar* v, const Scalar* w) const {
  using Sum = Sums<Wide<Scalar>>;
  return reduce_over_ranks<Sum>(
      context_, "kola::Vector::add_and_dot", size_, KOLA_LAMBDA(Offset i, Sum & total) {
        u[i] += a * v[i];
        total[0] += inner(w[i], u[i]);
      })[0];
}

template <class Scalar>
Wide<Scalar> VectorKernels<Scalar>::sum(const Scalar* u) const {
  using Sum = Sums<Wide<Scalar>>;
  return reduce_over_ranks<Sum>(
      context_, "kola::Vector::sum", size_, KOLA_LAMBDA(Offset i, Sum & total) { total[0] += widen(u[i]); })[0];
}

template <class Scalar>
double VectorKernels<Scalar>::sum_of_magnitudes(const Scalar* u) const {
  using Sum = Sums<double>;
  return reduce_over_ranks<Sum>(
      context_, "kola::Vector::l1_norm", size_, KOLA_LAMBDA(Offset i, Sum & total) { total[0] += magnitude(u[i]); })[0];
}

template <class Scalar>
double VectorKernels<Scalar>::norm(const Scalar* u) const {
  return reduce_over_ranks<Norm>(
             context_, "kola::Vector::l2_norm", size_, KOLA_LAMBDA(Offset i, Norm & total) { total.add(widen(u[i])); })
      .value();
}

template <class Scalar>
double VectorKernels<Scalar>::largest(const Scalar* u) const {
  return reduce_over_ranks<Largest>(
             context_, "kola::Vector::linfty_norm", size_,
             KOLA_LAMBDA(Offset i, Largest & most) { most.add(magnitude(u[i])); })
      .value;
}

template <class Scalar>
void VectorKernels<Scalar>::require_finite(const Scalar* u, const char* name) const {
  const GlobalIndex first = first_;
  const First fault = reduce_over_ranks<First>(
      context_, "kola::Vector::find_not_finite", size_, KOLA_LAMBDA(Offset i, First & place) {
        if (!is_finite(u[i])) place.add(first + i);
      });
  if (fault.found())
    throw InputError("entry ", Position{fault.index}, " of ", name, " is not finite. Check the code that fills it.");
}

KOLA_INSTANTIATE(VectorKernels);

}  // namespace kola::detail
