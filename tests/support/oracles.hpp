// Expected values that owe nothing to Kola: from Eigen, from textbook loops, and in `long double`.
#pragma once

#include <gtest/gtest.h>

#include <kola/krylov/report.hpp>
#include <limits>

#include "support/models.hpp"

namespace kola::test {

/// Compressed rows: sorted by column, without duplicates.
struct Compressed {
  std::vector<int> offsets;
  std::vector<int> columns;
  Numbers values;
};

Compressed compress(const HostMatrix& A);
HostMatrix transposed(HostMatrix A);
Numbers multiply(const HostMatrix& A, const Numbers& x);

/// Aᴴ
HostMatrix adjoint(const HostMatrix& A);

/// A B, with an entry wherever a term falls, even if the terms cancel.
HostMatrix multiply(const HostMatrix& A, const HostMatrix& B);

/// Whether both have the same shape, the same pattern and exactly the same values.
testing::AssertionResult is_identical(const HostMatrix& actual, const HostMatrix& expected);

/// x + a y
Numbers plus(Numbers x, Number a, const Numbers& y);

/// Σ xᵢ conj(yᵢ)
Number dot(const Numbers& x, const Numbers& y);

double norm(const Numbers& x);
double largest_row_sum(const HostMatrix& A);

/// b − A x for the entries as a matrix stores them, with every product exact and the sums in twice `long double`.
Numbers exact_residual(const HostMatrix& A, const Numbers& x, const Numbers& b);
double residual_norm(const HostMatrix& A, const Numbers& x, const Numbers& b);

/// L U, for the ILU(0) of A + shift × diag(A) (Saad, Iterative Methods for Sparse Linear Systems, section 10.3).
HostMatrix ilu_product(const HostMatrix& A, double shift = 0);

/// L Lᴴ, for the IC(0) of A + shift × diag(A) (Golub and Van Loan, Matrix Computations). It holds NaN if a
/// pivot is not positive.
HostMatrix ic_product(const HostMatrix& A, double shift = 0);

/// The inverse of the dense matrix with these columns, at the places of compress(A).values.
Numbers inverse_on_pattern(const std::vector<Numbers>& columns, const HostMatrix& A);

/// Whether ‖actual − expected‖ ≤ tolerance × ‖expected‖.
testing::AssertionResult is_near(const Numbers& actual, const Numbers& expected, double tolerance);

/// Whether x is finite, the report's residual is that of x up to the rounding of one product, and a verdict of
/// `converged` is deserved: by the tolerance, or with a note by a rounding floor of up to 100 times that.
testing::AssertionResult is_truthful(const Report& report, const HostMatrix& A, const Numbers& x, const Numbers& b,
                                     double rtol = 1e-8, double epsilon = std::numeric_limits<double>::epsilon());

/// Whether the report is truthful, and says `converged`.
testing::AssertionResult has_solved(const Report& report, const HostMatrix& A, const Numbers& x, const Numbers& b,
                                    double rtol = 1e-8, double epsilon = std::numeric_limits<double>::epsilon());

}  // namespace kola::test
