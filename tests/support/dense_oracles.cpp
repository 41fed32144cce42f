#include "support/dense_oracles.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <Eigen/QR>

#include "support/oracles.hpp"

namespace kola::test {
namespace {

Eigen::MatrixXcd to_dense(const HostMatrix& A) {
  Eigen::MatrixXcd dense = Eigen::MatrixXcd::Zero(A.m, A.n);
  for (const Entry& entry : A.entries) dense(entry.row, entry.column) += entry.value;
  return dense;
}

Eigen::CompleteOrthogonalDecomposition<Eigen::MatrixXcd> reveal_rank(const HostMatrix& A) {
  Eigen::CompleteOrthogonalDecomposition<Eigen::MatrixXcd> decomposition(A.m, A.n);
  decomposition.setThreshold(1e-10);
  decomposition.compute(to_dense(A));
  return decomposition;
}

}  // namespace

Numbers dense_values(const HostMatrix& A) {
  Numbers values(A.m * A.n);
  for (const Entry& entry : A.entries) values[entry.row * A.n + entry.column] += entry.value;
  return values;
}

HostMatrix from_dense_values(int m, int n, const Numbers& values) {
  HostMatrix A{m, n, {}};
  for (int k = 0; k < m * n; ++k) A.entries.push_back({k / n, k % n, values[k]});
  return A;
}

HostMatrix matrix_of(int size, const std::function<Numbers(const Numbers&)>& map) {
  Numbers by_columns;
  for (int column = 0; column < size; ++column) {
    Numbers unit(size);
    unit[column] = 1;
    const Numbers image = map(unit);
    by_columns.insert(by_columns.end(), image.begin(), image.end());
  }
  return transposed(from_dense_values(size, size, by_columns));
}

DenseSolution solve_densely(const HostMatrix& A, const Numbers& b) {
  const Eigen::MatrixXcd dense = to_dense(A);
  const Eigen::MatrixXcd inverse = Eigen::CompleteOrthogonalDecomposition<Eigen::MatrixXcd>(dense).pseudoInverse();
  const Eigen::VectorXcd x = inverse * Eigen::Map<const Eigen::VectorXcd>(b.data(), A.m);
  return {{x.begin(), x.end()}, dense.norm() * inverse.norm()};
}

Numbers solve_accurately(const HostMatrix& A, const Numbers& b) {
#ifdef __SIZEOF_FLOAT128__
  using Quadruple = std::complex<__float128>;
#else
  using Quadruple = std::complex<long double>;
#endif
  const auto squared = [](const Quadruple& z) { return z.real() * z.real() + z.imag() * z.imag(); };
  const auto divided = [&](const Quadruple& y, const Quadruple& z) { return y * std::conj(z) / squared(z); };
  const Eigen::MatrixXcd dense = to_dense(A);
  const int n = A.m;
  std::vector<std::vector<Quadruple>> rows(n);  // of [A b], each divided by its largest entry
  for (int i = 0; i < n; ++i) {
    const Quadruple largest(dense.row(i).cwiseAbs().maxCoeff());
    for (int j = 0; j <= n; ++j) rows[i].push_back(divided(Quadruple(j < n ? dense(i, j) : b[i]), largest));
  }
  for (int k = 0; k < n; ++k) {
    const auto by_size = [&](const auto& u, const auto& v) { return squared(u[k]) < squared(v[k]); };
    std::swap(rows[k], *std::max_element(rows.begin() + k, rows.end(), by_size));
    for (int i = k + 1; i < n; ++i) {
      const Quadruple factor = divided(rows[i][k], rows[k][k]);
      for (int j = k; j <= n && factor != Quadruple(); ++j)
        if (rows[k][j] != Quadruple()) rows[i][j] -= factor * rows[k][j];
    }
  }
  Numbers x(n);
  for (int k = n - 1; k >= 0; --k) {
    const Quadruple unknown = divided(rows[k][n], rows[k][k]);
    for (int i = 0; i < k; ++i) rows[i][n] -= rows[i][k] * unknown;
    x[k] = {static_cast<double>(unknown.real()), static_cast<double>(unknown.imag())};
  }
  return x;
}

int rank_of(const HostMatrix& A) { return static_cast<int>(reveal_rank(A).rank()); }

HostMatrix pseudo_inverse(const HostMatrix& A) {
  const Eigen::MatrixXcd inverse = reveal_rank(A).pseudoInverse();
  return transposed(from_dense_values(A.m, A.n, {inverse.data(), inverse.data() + inverse.size()}));
}

std::vector<double> eigenvalues_of(const HostMatrix& K, const HostMatrix& M) {
  const Eigen::MatrixXcd stiffness = to_dense(K), mass = to_dense(M);
  const double shift = stiffness.norm() / mass.norm();
  const Eigen::GeneralizedSelfAdjointEigenSolver<Eigen::MatrixXcd> inverted(mass, stiffness + shift * mass,
                                                                            Eigen::EigenvaluesOnly);
  std::vector<double> values;
  for (const double inverse : inverted.eigenvalues().reverse())
    if (inverse * shift > 1e-10) values.push_back(1 / inverse - shift);
  return values;
}

testing::AssertionResult is_hermitian_definite(const HostMatrix& A, double tolerance) {
  if (testing::AssertionResult same = is_near(dense_values(adjoint(A)), dense_values(A), tolerance); !same)
    return same << ", between the matrix and its adjoint";
  if (Eigen::LLT<Eigen::MatrixXcd>(to_dense(A) + to_dense(adjoint(A))).info() != Eigen::Success)
    return testing::AssertionFailure() << "the matrix is not positive definite";
  return testing::AssertionSuccess();
}

}  // namespace kola::test
