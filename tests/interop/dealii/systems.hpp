#pragma once

#include <deal.II/lac/dynamic_sparsity_pattern.h>
#include <deal.II/lac/sparse_matrix.h>
#include <deal.II/lac/vector.h>

#include <cmath>

namespace kola::test {

/// Five-point Laplacians with a wind, one for each component, numbered component by component. x is known.
struct DealIISystem {
  explicit DealIISystem(unsigned side, double wind = 0, unsigned components = 1)
      : x(side * side * components), b(x.size()) {
    const auto for_each_entry = [&](const auto& take) {
      for (unsigned row = 0; row < x.size(); ++row) {
        take(row, row, 4 + wind);
        if (row % side > 0) take(row, row - 1, -1 - wind);
        if (row % side < side - 1) take(row, row + 1, -1);
        if (row / side % side > 0) take(row, row - side, -1);
        if (row / side % side < side - 1) take(row, row + side, -1);
      }
    };
    dealii::DynamicSparsityPattern places(x.size());
    for_each_entry([&](unsigned row, unsigned column, double) { places.add(row, column); });
    pattern.copy_from(places);
    A.reinit(pattern);
    for_each_entry([&](unsigned row, unsigned column, double value) { A.set(row, column, value); });
    for (unsigned row = 0; row < x.size(); ++row) x[row] = std::sin(row);
    A.vmult(b, x);
  }

  double residual_of(const dealii::Vector<double>& solution) const {
    dealii::Vector<double> residual(b.size());
    return A.residual(residual, solution, b);
  }

  dealii::SparsityPattern pattern;
  dealii::SparseMatrix<double> A;
  dealii::Vector<double> x;
  dealii::Vector<double> b;
};

}  // namespace kola::test
