// What Eigen's dense factorisations say about small matrices.
#pragma once

#include <gtest/gtest.h>

#include "support/models.hpp"

namespace kola::test {

/// All m × n values, by rows, and back.
Numbers dense_values(const HostMatrix& A);
HostMatrix from_dense_values(int m, int n, const Numbers& values);

/// The matrix of a linear map between vectors of this size.
HostMatrix matrix_of(int size, const std::function<Numbers(const Numbers&)>& map);

/// Both leave out the directions below 1e-10 of the largest.
int rank_of(const HostMatrix& A);
HostMatrix pseudo_inverse(const HostMatrix& A);

struct DenseSolution {
  Numbers x;
  double condition;  ///< In Frobenius's norm, and so at least the usual one.
};

/// For a regular matrix.
DenseSolution solve_densely(const HostMatrix& A, const Numbers& b);

/// The solution of a regular system however its rows and columns are scaled, by elimination in quadruple precision.
Numbers solve_accurately(const HostMatrix& A, const Numbers& b);

/// The finite eigenvalues of K x = λ M x, ascending, for Hermitian matrices whose sum is positive definite.
std::vector<double> eigenvalues_of(const HostMatrix& K, const HostMatrix& M);

/// Whether ‖A − Aᴴ‖ ≤ tolerance × ‖A‖ in Frobenius's norm, and A + Aᴴ has a Cholesky factor.
testing::AssertionResult is_hermitian_definite(const HostMatrix& A, double tolerance);

}  // namespace kola::test
