// Takes the host's models and recipes to Kola's types, and results back.
#pragma once

#include <gtest/gtest.h>

#include <kola/kola.hpp>
#include <limits>
#include <type_traits>
#include <vector>

#include "support/messages.hpp"
#include "support/oracles.hpp"
#include "support/recipes.hpp"

namespace kola::test {

#if KOLA_WITH_FLOAT && KOLA_WITH_COMPLEX
using Scalars = testing::Types<double, float, Complex>;
#elif KOLA_WITH_FLOAT
using Scalars = testing::Types<double, float>;
#elif KOLA_WITH_COMPLEX
using Scalars = testing::Types<double, Complex>;
#else
using Scalars = testing::Types<double>;
#endif

template <class Scalar>
inline constexpr Field field_of = is_complex<Scalar> ? Field::complex : Field::real;

template <class Scalar>
inline constexpr double epsilon_of = std::numeric_limits<RealOf<Scalar>>::epsilon();

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A real Scalar takes the real part.
template <class Scalar>
Scalar scalar(Number value) {
  if constexpr (is_complex<Scalar>) {
    return {value.real(), value.imag()};
  } else {
    return static_cast<Scalar>(value.real());
  }
}

template <class Scalar = double>
std::vector<Scalar> scalars(const Numbers& values) {
  std::vector<Scalar> converted(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) converted[i] = scalar<Scalar>(values[i]);
  return converted;
}

inline Number number(double value) { return value; }
inline Number number(const Complex& value) { return {value.real(), value.imag()}; }

template <class Scalar>
Numbers numbers(const std::vector<Scalar>& values) {
  Numbers converted(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) converted[i] = number(values[i]);
  return converted;
}

template <class Scalar>
Numbers numbers(const Vector<Scalar>& vector) {
  return numbers(vector.to_host());
}

/// A View of `items` that starts `offset` items into its allocation.
template <class T>
View<T> device_view(const std::vector<T>& items, std::size_t offset = 0) {
  const View<T> whole(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("test")), offset + items.size());
  View<T> part(whole, Kokkos::make_pair(offset, whole.size()));
  Kokkos::deep_copy(part, Kokkos::View<const T*, Kokkos::HostSpace>(items.data(), items.size()));
  return part;
}

template <class AnyView>
auto host_copy(const AnyView& view) {
  using T = typename AnyView::non_const_value_type;
  std::vector<T> items(view.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(items.data(), items.size()), view);
  return items;
}

template <class Scalar = double>
Vector<Scalar> device_vector(const Numbers& values, const Context& context = {}) {
  return Vector<Scalar>(scalars<Scalar>(values), context);
}

/// What update_values takes, for a device_matrix() of the same pattern.
template <class Scalar = double>
std::vector<Scalar> values_of(const HostMatrix& A) {
  return scalars<Scalar>(compress(A).values);
}

template <class Scalar = double>
SparseMatrix<Scalar> device_matrix(const HostMatrix& A, const Context& context = {}) {
  const Compressed rows = compress(A);
  return {A.m, A.n, rows.offsets, rows.columns, scalars<Scalar>(rows.values), context};
}

inline void reinit_matrix(SparseMatrix<double>& matrix, const HostMatrix& A) {
  const Compressed rows = compress(A);
  matrix.reinit(A.m, A.n, rows.offsets, rows.columns, scalars(rows.values));
}

/// A x. The destination starts as NaN, so every use also shows that it is overwritten.
template <class Scalar>
Numbers vmult(const LinearOperator<Scalar>& A, const Numbers& x) {
  auto y = device_vector<Scalar>(Numbers(A.m(), not_a_number), A.context());
  A.vmult(y, device_vector<Scalar>(x, A.context()));
  return numbers(y);
}

/// Aᵀ x, likewise.
template <class Scalar>
Numbers Tvmult(const LinearOperator<Scalar>& A, const Numbers& x) {
  auto y = device_vector<Scalar>(Numbers(A.n(), not_a_number), A.context());
  A.Tvmult(y, device_vector<Scalar>(x, A.context()));
  return numbers(y);
}

template <class Scalar = double>
KrylovSolver<Scalar> make_method(const Options& options) {
  switch (options.solver) {
    case SolverKind::cg:
      return SolverCG<Scalar>(options.control);
    case SolverKind::minres:
      return SolverMinRes<Scalar>(options.control);
    case SolverKind::gmres:
      return SolverGMRES<Scalar>(options.control, options.gmres);
    case SolverKind::fgmres:
      return SolverFGMRES<Scalar>(options.control, options.gmres);
    default:
      return SolverBicgstab<Scalar>(options.control);
  }
}

template <class Scalar>
LinearOperator<Scalar> make_preconditioner(const Options& options, const SparseMatrix<Scalar>& A) {
  switch (options.preconditioner) {
    case PreconditionerKind::jacobi:
      return PreconditionJacobi<Scalar>(A, options.jacobi);
    case PreconditionerKind::chebyshev:
      return PreconditionChebyshev<Scalar>(A, options.chebyshev);
    case PreconditionerKind::ic:
      return PreconditionIC<Scalar>(A, options.ic);
    case PreconditionerKind::ilu:
      return PreconditionILU<Scalar>(A, options.ilu);
    case PreconditionerKind::ilut:
      return PreconditionILUT<Scalar>(A, options.ilut);
    case PreconditionerKind::amg:
      return PreconditionAMG<Scalar>(A, options.amg);
    default:
      return LinearOperator<Scalar>::identity(A.range());
  }
}

struct Solution {
  Report report;
  Numbers x;
};

/// Solves with a method and a preconditioner that are composed by hand, from zero or from `guess`.
template <class Scalar = double>
Solution solve_by_hand(const Options& options, const HostMatrix& A, const Numbers& b, const Numbers& guess = {}) {
  auto matrix = device_matrix<Scalar>(A);
  matrix.set_backend(options.matrix_backend.value_or(Backend::kola));
  auto x = device_vector<Scalar>(guess.empty() ? Numbers(A.n) : guess);
  const Report report =
      make_method<Scalar>(options).solve(matrix, x, device_vector<Scalar>(b), make_preconditioner(options, matrix));
  return {report, numbers(x)};
}

/// From zero, with a check of the report.
inline Solution truthful_solve(const HostMatrix& A, const Numbers& b, const Options& options = {}) {
  Vector<double> x(A.m);
  const Report report = solve(device_matrix(A), x, device_vector(b), options);
  EXPECT_TRUE(is_truthful(report, A, numbers(x), b));
  return {report, numbers(x)};
}

}  // namespace kola::test
