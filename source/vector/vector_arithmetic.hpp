// The members of Vector that compute. vector.cpp instantiates them.
#pragma once

#include "device/context_state.hpp"
#include "vector/vector_kernels.hpp"

namespace kola {
namespace detail {

/// The kernels for `u`. Until the end of the statement, they run in order with the operands' contexts.
template <class Scalar>
struct KernelsFor : VectorKernels<Scalar> {
  template <class... Operands>
  explicit KernelsFor(const Vector<Scalar>& u, const Operands&... operands)
      : VectorKernels<Scalar>(u.partition()), order(u.context(), operands.context()...) {
    (require_partition(operands, u.partition(), "an operand"), ...);
  }

  InOrder order;
};

}  // namespace detail

template <class Scalar>
Vector<Scalar>& Vector<Scalar>::operator=(Scalar value) {
  detail::KernelsFor(*this).fill(data(), value);
  return *this;
}

template <class Scalar>
Vector<Scalar>& Vector<Scalar>::operator+=(const Vector& v) {
  add(1, v);
  return *this;
}

template <class Scalar>
Vector<Scalar>& Vector<Scalar>::operator-=(const Vector& v) {
  add(-1, v);
  return *this;
}

template <class Scalar>
Vector<Scalar>& Vector<Scalar>::operator*=(Scalar factor) {
  equ(factor, *this);
  return *this;
}

template <class Scalar>
Vector<Scalar>& Vector<Scalar>::operator/=(Scalar divisor) {
  if (divisor == Scalar(0)) throw UsageError("a vector cannot be divided by zero.");
  detail::KernelsFor(*this).divide(data(), divisor);
  return *this;
}

template <class Scalar>
void Vector<Scalar>::add(Scalar a) {
  detail::KernelsFor(*this).shift(data(), a);
}

template <class Scalar>
void Vector<Scalar>::add(Scalar a, const Vector& v) {
  sadd(1, a, v);
}

template <class Scalar>
void Vector<Scalar>::add(Scalar a, const Vector& v, Scalar b, const Vector& w) {
  detail::KernelsFor(*this, v, w).add_two(data(), a, v.data(), b, w.data());
}

template <class Scalar>
void Vector<Scalar>::sadd(Scalar s, const Vector& v) {
  sadd(s, 1, v);
}

template <class Scalar>
void Vector<Scalar>::sadd(Scalar s, Scalar a, const Vector& v) {
  detail::KernelsFor(*this, v).combine(data(), s, data(), a, v.data());
}

template <class Scalar>
void Vector<Scalar>::scale(const Vector& factors) {
  detail::KernelsFor(*this, factors).multiply(data(), data(), factors.data());
}

template <class Scalar>
void Vector<Scalar>::equ(Scalar a, const Vector& v) {
  detail::KernelsFor(*this, v).scale(data(), a, v.data());
}

template <class Scalar>
Scalar Vector<Scalar>::dot(const Vector& v) const {
  return static_cast<Scalar>(detail::KernelsFor(*this, v).inner_product(v.data(), data()));
}

template <class Scalar>
Scalar Vector<Scalar>::add_and_dot(Scalar a, const Vector& v, const Vector& w) {
  return static_cast<Scalar>(detail::KernelsFor(*this, v, w).add_and_dot(data(), a, v.data(), w.data()));
}

template <class Scalar>
Scalar Vector<Scalar>::mean_value() const {
  if (size() == 0) return 0;
  return static_cast<Scalar>(detail::KernelsFor(*this).sum(data()) / static_cast<double>(size()));
}

template <class Scalar>
bool Vector<Scalar>::all_zero() const {
  return detail::KernelsFor(*this).largest(data()) == 0;
}

template <class Scalar>
RealOf<Scalar> Vector<Scalar>::l1_norm() const {
  return static_cast<real_type>(detail::KernelsFor(*this).sum_of_magnitudes(data()));
}

template <class Scalar>
RealOf<Scalar> Vector<Scalar>::l2_norm() const {
  return static_cast<real_type>(detail::KernelsFor(*this).norm(data()));
}

template <class Scalar>
RealOf<Scalar> Vector<Scalar>::linfty_norm() const {
  return static_cast<real_type>(detail::KernelsFor(*this).largest(data()));
}

template <class Scalar>
RealOf<Scalar> Vector<Scalar>::norm_sqr() const {
  return static_cast<real_type>(detail::real_part(dot(*this)));
}

}  // namespace kola
