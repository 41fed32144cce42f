#include "support/oracles.hpp"

#include <Eigen/LU>
#include <Eigen/SparseCore>
#include <algorithm>

#include "support/messages.hpp"

namespace kola::test {
namespace {

using EigenSparse = Eigen::SparseMatrix<Number, Eigen::RowMajor, int>;

EigenSparse to_eigen(const HostMatrix& A) {
  std::vector<Eigen::Triplet<Number>> triplets;
  triplets.reserve(A.entries.size());
  for (const Entry& entry : A.entries) triplets.emplace_back(entry.row, entry.column, entry.value);
  EigenSparse matrix(A.m, A.n);
  matrix.setFromTriplets(triplets.begin(), triplets.end());
  return matrix;
}

/// A square matrix in full, with the places where an incomplete factorisation may write.
struct MaskedMatrix {
  MaskedMatrix(const HostMatrix& A, double shift)
      : values(Eigen::MatrixXcd::Zero(A.m, A.m)), stored(Eigen::MatrixXi::Zero(A.m, A.m)) {
    for (const Entry& entry : A.entries) {
      values(entry.row, entry.column) += entry.value * (entry.row == entry.column ? 1 + shift : 1);
      stored(entry.row, entry.column) = 1;
    }
  }

  Eigen::MatrixXcd values;
  Eigen::MatrixXi stored;
};

HostMatrix product_of_triangles(const Eigen::MatrixXcd& lower, const Eigen::MatrixXcd& upper) {
  const int size = static_cast<int>(lower.rows());
  HostMatrix product{size, size, {}};
  for (int i = 0; i < size; ++i)
    for (int k = 0; k <= i; ++k)
      for (int j = k; j < size && lower(i, k) != 0.0; ++j)
        if (upper(k, j) != 0.0) product.entries.push_back({i, j, lower(i, k) * upper(k, j)});
  return product;
}

/// ‖ |A| |x| + |b| ‖, which the rounding of a residual is proportional to.
double size_of_terms(const HostMatrix& A, const Numbers& x, const Numbers& b) {
  Numbers sizes(b.size());
  for (std::size_t i = 0; i < b.size(); ++i) sizes[i] = std::abs(b[i]);
  for (const Entry& entry : A.entries) sizes[entry.row] += std::abs(entry.value * x[entry.column]);
  return norm(sizes);
}

/// Neumaier's summation.
struct ExtendedSum {
  long double sum = 0;
  long double lost = 0;

  void add(long double term) {
    const long double next = sum + term;
    lost += std::abs(sum) >= std::abs(term) ? (sum - next) + term : (term - next) + sum;
    sum = next;
  }
  void add_product(double a, double b) {
    add(a * b);
    add(std::fma(a, b, -(a * b)));
  }
  double value() const { return static_cast<double>(sum + lost); }
};

template <class Real>
double extended_norm(const std::vector<std::complex<Real>>& x) {
  long double length = 0;
  for (const std::complex<Real>& value : x) length = std::hypot(length, static_cast<long double>(std::abs(value)));
  return static_cast<double>(length);
}

}  // namespace

Compressed compress(const HostMatrix& A) {
  const EigenSparse matrix = to_eigen(A);
  return {{matrix.outerIndexPtr(), matrix.outerIndexPtr() + A.m + 1},
          {matrix.innerIndexPtr(), matrix.innerIndexPtr() + matrix.nonZeros()},
          {matrix.valuePtr(), matrix.valuePtr() + matrix.nonZeros()}};
}

HostMatrix transposed(HostMatrix A) {
  std::swap(A.m, A.n);
  for (Entry& entry : A.entries) std::swap(entry.row, entry.column);
  return A;
}

Numbers multiply(const HostMatrix& A, const Numbers& x) {
  Numbers y(A.m);
  for (const Entry& entry : A.entries) y[entry.row] += entry.value * x[entry.column];
  return y;
}

HostMatrix adjoint(const HostMatrix& A) {
  HostMatrix result = transposed(A);
  for (Entry& entry : result.entries) entry.value = std::conj(entry.value);
  return result;
}

HostMatrix multiply(const HostMatrix& A, const HostMatrix& B) {
  const EigenSparse product = to_eigen(A) * to_eigen(B);
  HostMatrix result{A.m, B.n, {}};
  for (int row = 0; row < A.m; ++row)
    for (EigenSparse::InnerIterator entry(product, row); entry; ++entry)
      result.entries.push_back({row, entry.index(), entry.value()});
  return result;
}

testing::AssertionResult is_identical(const HostMatrix& actual, const HostMatrix& expected) {
  if (actual.m != expected.m || actual.n != expected.n)
    return testing::AssertionFailure() << "the shape is " << actual.m << " x " << actual.n;
  const Compressed found = compress(actual);
  const Compressed wanted = compress(expected);
  if (found.offsets != wanted.offsets || found.columns != wanted.columns)
    return testing::AssertionFailure() << "the patterns differ, with " << found.columns.size() << " and "
                                       << wanted.columns.size() << " entries";
  return is_near(found.values, wanted.values, 0);
}

Numbers plus(Numbers x, Number a, const Numbers& y) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] += a * y[i];
  return x;
}

Number dot(const Numbers& x, const Numbers& y) {
  Number sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += x[i] * std::conj(y[i]);
  return sum;
}

double norm(const Numbers& x) { return extended_norm(x); }

double largest_row_sum(const HostMatrix& A) {
  const Compressed rows = compress(A);
  double largest = 0;
  for (int row = 0; row < A.m; ++row) {
    double sum = 0;
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) sum += std::abs(rows.values[k]);
    largest = std::max(largest, sum);
  }
  return largest;
}

Numbers exact_residual(const HostMatrix& A, const Numbers& x, const Numbers& b) {
  const Compressed rows = compress(A);
  Numbers r(b.size());
  for (int row = 0; row < A.m; ++row) {
    ExtendedSum real{b[row].real()};
    ExtendedSum imaginary{b[row].imag()};
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) {
      const Number a = -rows.values[k];
      const Number factor = x[rows.columns[k]];
      real.add_product(a.real(), factor.real());
      real.add_product(-a.imag(), factor.imag());
      imaginary.add_product(a.real(), factor.imag());
      imaginary.add_product(a.imag(), factor.real());
    }
    r[row] = {real.value(), imaginary.value()};
  }
  return r;
}

double residual_norm(const HostMatrix& A, const Numbers& x, const Numbers& b) { return norm(exact_residual(A, x, b)); }

HostMatrix ilu_product(const HostMatrix& A, double shift) {
  auto [a, stored] = MaskedMatrix(A, shift);
  for (int i = 1; i < A.m; ++i)
    for (int k = 0; k < i; ++k) {
      if (stored(i, k) == 0) continue;
      a(i, k) /= a(k, k);
      for (int j = k + 1; j < A.m; ++j)
        if (stored(i, j) != 0) a(i, j) -= a(i, k) * a(k, j);
    }
  Eigen::MatrixXcd lower = a;
  lower.diagonal().setOnes();
  return product_of_triangles(lower, a);
}

HostMatrix ic_product(const HostMatrix& A, double shift) {
  auto [a, stored] = MaskedMatrix(A, shift);
  for (int k = 0; k < A.m; ++k) {
    const double root = std::sqrt(a(k, k).real());
    for (int i = k; i < A.m; ++i)
      if (stored(i, k) != 0) a(i, k) /= root;
    for (int j = k + 1; j < A.m; ++j)
      for (int i = j; i < A.m && stored(j, k) != 0; ++i)
        if (stored(i, j) != 0) a(i, j) -= a(i, k) * std::conj(a(j, k));
  }
  return product_of_triangles(a, a.adjoint());
}

Numbers inverse_on_pattern(const std::vector<Numbers>& columns, const HostMatrix& A) {
  Eigen::MatrixXcd dense(A.m, A.m);
  for (int j = 0; j < A.m; ++j)
    for (int i = 0; i < A.m; ++i) dense(i, j) = columns[j][i];
  const Eigen::MatrixXcd inverse = dense.inverse();
  Compressed rows = compress(A);
  for (int row = 0; row < A.m; ++row)
    for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) rows.values[k] = inverse(row, rows.columns[k]);
  return rows.values;
}

testing::AssertionResult is_near(const Numbers& actual, const Numbers& expected, double tolerance) {
  if (actual.size() != expected.size())
    return testing::AssertionFailure() << actual.size() << " entries, not " << expected.size();
  const double error = norm(plus(actual, -1, expected));
  if (error <= tolerance * norm(expected)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the relative error is " << error / norm(expected) << ", above " << tolerance;
}

testing::AssertionResult is_truthful(const Report& report, const HostMatrix& A, const Numbers& x, const Numbers& b,
                                     double rtol, double epsilon) {
  if (!std::isfinite(norm(x))) return testing::AssertionFailure() << "x is not finite\n" << report;
  const double residual = residual_norm(A, x, b);
  const double rounding = 2 * epsilon * size_of_terms(A, x, b);
  // Summing the squares rounds too.
  if (!(std::abs(report.residual - residual) <= rounding + 100 * epsilon * residual))
    return testing::AssertionFailure() << "the residual is " << residual << '\n' << report;
  const double allowed = mentions(report, "rounding floor") ? std::min(rounding, 100 * rtol * norm(b)) : 0;
  if (report.converged() && residual > std::max(rtol * norm(b), allowed))
    return testing::AssertionFailure() << "the relative residual is " << residual / norm(b) << '\n' << report;
  if (report.converged() != (report.cause == Cause::none))
    return testing::AssertionFailure() << "the cause does not go with the status\n" << report;
  return testing::AssertionSuccess();
}

testing::AssertionResult has_solved(const Report& report, const HostMatrix& A, const Numbers& x, const Numbers& b,
                                    double rtol, double epsilon) {
  if (!report.converged()) return testing::AssertionFailure() << '\n' << report;
  return is_truthful(report, A, x, b, rtol, epsilon);
}

}  // namespace kola::test
