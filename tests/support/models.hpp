// Test matrices and vectors on the host. They are complex throughout, so one set serves every scalar.
#pragma once

#include <complex>
#include <filesystem>
#include <functional>
#include <kola/algebra/matrix_options.hpp>
#include <vector>

namespace kola::test {

using Number = std::complex<double>;
using Numbers = std::vector<Number>;

enum class Field { real, complex };

struct Entry {
  int row;
  int column;
  Number value;
};

/// Entries in any order. Duplicates add up, and zeros count as stored.
struct HostMatrix {
  int m;
  int n;
  std::vector<Entry> entries;
};

/// Nonzero integers up to 4 in each part. Sums of their products are exact, in any order and in `float`.
Numbers integers(int size, Field field = Field::real, unsigned seed = 1);

/// Ones in the columns that `columns_of` lists for each row, taken modulo n.
HostMatrix pattern(int m, int n, const std::function<std::vector<int>(int row)>& columns_of);

/// Ones at up to `length` random places in each row.
HostMatrix scattered(int m, int n, int length);

HostMatrix diagonal_matrix(const Numbers& diagonal);
HostMatrix tridiagonal(int size, double below, double diagonal, double above);

/// The five-point Laplacian on side × side points. Its graph is bipartite.
HostMatrix laplacian(int side);

/// The nine-point Laplacian, whose graph takes four colours.
HostMatrix nine_point_laplacian(int side);

/// The five-point Laplacian plus an upwinded wind.
HostMatrix convection(int side);

/// The five-point Laplacian, shifted so far that no incomplete factorisation with little fill is stable.
HostMatrix waves(int side);

/// A real Matrix Market file.
HostMatrix from_file(const std::filesystem::path& path);

/// Ones in row and column `line`, added to a square matrix.
HostMatrix with_dense_line(HostMatrix A, int line);

/// Each entry repeated over a block of size × size.
HostMatrix in_blocks(const HostMatrix& A, int size);

/// diag(A, B)
HostMatrix disconnected(HostMatrix A, const HostMatrix& B);

/// The entries of A for which `keep` holds.
HostMatrix part_of(const HostMatrix& A, const std::function<bool(int row, int column)>& keep);
HostMatrix triangle_of(const HostMatrix& A, Triangle triangle);

/// A's pattern, with integers() for values.
HostMatrix with_integers(HostMatrix A, Field field = Field::real, unsigned seed = 1);

/// A's pattern and a diagonal, with integers that make every row diagonally dominant.
HostMatrix dominant(const HostMatrix& A, Field field = Field::real, unsigned seed = 1);

/// As dominant(), on the pattern of A + Aᵀ, and Hermitian positive definite.
HostMatrix definite(const HostMatrix& A, Field field = Field::real, unsigned seed = 1);

HostMatrix scaled(HostMatrix A, Number factor);
Numbers scaled(Numbers x, Number factor);

}  // namespace kola::test
