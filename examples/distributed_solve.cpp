// Solves −u″ = 2 on (0, 1) with u(0) = 0 and u′(1) = 0, on any number of ranks. Each assembles its own elements
// in its own numbering. Linear elements get u = x (2 − x) exactly at the nodes.
#include <mpi.h>

#include <iostream>
#include <kola/kola.hpp>
#include <map>
#include <numeric>
#include <vector>

namespace {

bool solve_and_check(const kola::Communicator& ranks) {
  const int elements = 20;
  const double h = 1.0 / (elements * ranks.size());

  // A rank owns the right node of each of its elements. Its leftmost node is a ghost, or else the fixed end.
  const int leftmost = ranks.rank() * elements;
  std::vector<int> nodes(elements);
  std::iota(nodes.begin(), nodes.end(), leftmost + 1);
  if (leftmost > 0) nodes.push_back(leftmost);
  const auto partition = kola::Partition::from_local_numbering(elements, nodes, kola::Context(ranks));

  std::vector<std::map<int, double>> rows(nodes.size());
  std::vector<double> load(nodes.size());
  for (int element = 0; element < elements; ++element) {
    std::vector<int> unknowns = {element};
    if (leftmost + element > 0) unknowns.push_back(element > 0 ? element - 1 : elements);
    for (const int i : unknowns) {
      load[i] += h;
      for (const int j : unknowns) rows[i][j] += (i == j ? 1 : -1) / h;
    }
  }
  std::vector<int> offsets = {0}, columns;
  std::vector<double> values;
  for (const auto& row : rows) {
    for (const auto& [column, value] : row) {
      columns.push_back(column);
      values.push_back(value);
    }
    offsets.push_back(static_cast<int>(columns.size()));
  }

  // The ghost's row and its load are added to its owner's.
  const auto A = kola::SparseMatrix<double>::from_local_numbering(partition, offsets, columns, values);
  const auto b = kola::Vector<double>::from_local_numbering(partition, load);
  kola::Vector<double> u(partition);
  const kola::Report report = kola::solve(A, u, b);

  std::vector<double> exact(elements);
  for (int i = 0; i < elements; ++i) exact[i] = nodes[i] * h * (2 - nodes[i] * h);
  u -= kola::Vector<double>(partition, exact);
  const double error = u.linfty_norm();
  if (ranks.rank() == 0) std::cout << report << "largest error: " << error << '\n';
  return report.converged() && error < 1e-7;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int status = 2;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    status = solve_and_check(kola::Communicator(MPI_COMM_WORLD)) ? 0 : 1;
  } catch (const kola::Error& error) {
    std::cerr << error.what() << '\n';  // every rank gets here, so none is left waiting
  }
  MPI_Finalize();
  return status;
}
