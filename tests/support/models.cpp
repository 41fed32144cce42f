#include "support/models.hpp"

#include <kola/io/matrix_market.hpp>
#include <random>

namespace kola::test {
namespace {

/// `weights` is the 3 × 3 stencil, by rows.
HostMatrix grid_stencil(int side, const std::vector<double>& weights) {
  HostMatrix A{side * side, side * side, {}};
  for (int row = 0; row < A.m; ++row)
    for (int k = 0; k < 9; ++k) {
      const int x = row % side + k % 3 - 1;
      const int y = row / side + k / 3 - 1;
      if (weights[k] != 0 && x >= 0 && x < side && y >= 0 && y < side)
        A.entries.push_back({row, y * side + x, weights[k]});
    }
  return A;
}

HostMatrix off_diagonal_integers(const HostMatrix& A, Field field, unsigned seed) {
  return with_integers(part_of(A, [](int row, int column) { return row != column; }), field, seed);
}

HostMatrix with_dominant_diagonal(HostMatrix A) {
  std::vector<double> diagonal(A.m, 1);
  for (const Entry& entry : A.entries) diagonal[entry.row] += std::ceil(std::abs(entry.value));
  for (int row = 0; row < A.m; ++row) A.entries.push_back({row, row, diagonal[row]});
  return A;
}

}  // namespace

Numbers integers(int size, Field field, unsigned seed) {
  // The engine's output is the same on every platform, which is not so for the standard distributions.
  std::mt19937 engine(seed);
  const auto draw = [&engine] {
    const int value = static_cast<int>(engine() % 8) - 4;
    return value < 0 ? value : value + 1;
  };
  Numbers x(size);
  for (Number& value : x) {
    value = draw();
    if (field == Field::complex) value.imag(draw());
  }
  return x;
}

HostMatrix pattern(int m, int n, const std::function<std::vector<int>(int row)>& columns_of) {
  HostMatrix A{m, n, {}};
  for (int row = 0; row < m; ++row)
    for (const int column : columns_of(row)) A.entries.push_back({row, column % n, 1});
  return A;
}

HostMatrix scattered(int m, int n, int length) {
  std::mt19937 engine(length);
  return pattern(m, n, [&](int) {
    std::vector<int> columns(length);
    for (int& column : columns) column = static_cast<int>(engine() % n);
    return columns;
  });
}

HostMatrix diagonal_matrix(const Numbers& diagonal) {
  const int size = static_cast<int>(diagonal.size());
  HostMatrix A{size, size, {}};
  for (int row = 0; row < size; ++row) A.entries.push_back({row, row, diagonal[row]});
  return A;
}

HostMatrix tridiagonal(int size, double below, double diagonal, double above) {
  HostMatrix A = diagonal_matrix(Numbers(size, diagonal));
  for (int row = 1; row < size; ++row)
    A.entries.insert(A.entries.end(), {{row, row - 1, below}, {row - 1, row, above}});
  return A;
}

HostMatrix laplacian(int side) { return grid_stencil(side, {0, -1, 0, -1, 4, -1, 0, -1, 0}); }
HostMatrix nine_point_laplacian(int side) { return grid_stencil(side, {-1, -1, -1, -1, 8, -1, -1, -1, -1}); }
HostMatrix convection(int side) { return grid_stencil(side, {0, -1.5, 0, -2, 5.5, -1, 0, -1, 0}); }

HostMatrix waves(int side) {
  HostMatrix A = laplacian(side);
  for (int row = 0; row < A.m; ++row) A.entries.push_back({row, row, -2.9});
  return A;
}

HostMatrix from_file(const std::filesystem::path& path) {
  const CoordinateMatrix file = read_matrix(path);
  const auto& values = std::get<std::vector<double>>(file.values);
  HostMatrix A{static_cast<int>(file.m), static_cast<int>(file.n), {}};
  for (std::size_t k = 0; k < values.size(); ++k) A.entries.push_back({file.rows[k], file.columns[k], values[k]});
  return A;
}

HostMatrix with_dense_line(HostMatrix A, int line) {
  for (int i = 0; i < A.m; ++i) A.entries.insert(A.entries.end(), {{line, i, 1}, {i, line, 1}});
  return A;
}

HostMatrix in_blocks(const HostMatrix& A, int size) {
  HostMatrix blocked{A.m * size, A.n * size, {}};
  for (const Entry& entry : A.entries)
    for (int k = 0; k < size * size; ++k)
      blocked.entries.push_back({entry.row * size + k / size, entry.column * size + k % size, entry.value});
  return blocked;
}

HostMatrix disconnected(HostMatrix A, const HostMatrix& B) {
  for (const Entry& entry : B.entries) A.entries.push_back({A.m + entry.row, A.n + entry.column, entry.value});
  A.m += B.m;
  A.n += B.n;
  return A;
}

HostMatrix part_of(const HostMatrix& A, const std::function<bool(int row, int column)>& keep) {
  HostMatrix part{A.m, A.n, {}};
  for (const Entry& entry : A.entries)
    if (keep(entry.row, entry.column)) part.entries.push_back(entry);
  return part;
}

HostMatrix triangle_of(const HostMatrix& A, Triangle triangle) {
  return part_of(A, [triangle](int row, int column) {
    return triangle == Triangle::general || (triangle == Triangle::upper ? row <= column : row >= column);
  });
}

HostMatrix with_integers(HostMatrix A, Field field, unsigned seed) {
  const Numbers values = integers(static_cast<int>(A.entries.size()), field, seed);
  for (std::size_t k = 0; k < values.size(); ++k) A.entries[k].value = values[k];
  return A;
}

HostMatrix dominant(const HostMatrix& A, Field field, unsigned seed) {
  return with_dominant_diagonal(off_diagonal_integers(A, field, seed));
}

HostMatrix definite(const HostMatrix& A, Field field, unsigned seed) {
  HostMatrix sum{A.m, A.n, {}};
  for (const Entry& entry : off_diagonal_integers(A, field, seed).entries)
    sum.entries.insert(sum.entries.end(), {entry, {entry.column, entry.row, std::conj(entry.value)}});
  return with_dominant_diagonal(sum);
}

HostMatrix scaled(HostMatrix A, Number factor) {
  for (Entry& entry : A.entries) entry.value *= factor;
  return A;
}

Numbers scaled(Numbers x, Number factor) {
  for (Number& value : x) value *= factor;
  return x;
}

}  // namespace kola::test
