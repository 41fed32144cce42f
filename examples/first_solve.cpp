// Solves −u″ = 2 on (0, 1) with u = 0 at both ends. Linear elements get u = x (1 − x) exactly at the nodes.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <kola/kola.hpp>
#include <vector>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int n = 99;
  const double h = 1.0 / (n + 1);
  std::vector<int> rows, columns;
  std::vector<double> values;
  for (int row = 0; row < n; ++row)
    for (int column = std::max(row - 1, 0); column <= std::min(row + 1, n - 1); ++column) {
      rows.push_back(row);
      columns.push_back(column);
      values.push_back((column == row ? 2 : -1) / h);
    }

  const auto A = kola::SparseMatrix<double>::from_coo(n, n, rows, columns, values);
  kola::Vector<double> b(std::vector<double>(n, 2 * h)), x(A.domain());
  const kola::Report report = kola::solve(A, x, b);
  const double middle = x.to_host()[n / 2];
  std::cout << report << "u(0.5) = " << middle << '\n';
  return report.converged() && std::abs(middle - 0.25) < 1e-7 ? 0 : 1;
} catch (const kola::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
