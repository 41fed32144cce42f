// A system from files in Eigen's types, for the programs that call a direct solver by hand.
#pragma once

#include <Eigen/SparseCore>
#include <cstdio>
#include <kola/base/error.hpp>
#include <kola/io/matrix_market.hpp>

#include "base/stopwatch.hpp"

namespace kola::benchmark {

template <class Value>
using HostMatrix = Eigen::SparseMatrix<Value, Eigen::RowMajor, int>;

template <class Value>
using HostVector = Eigen::Matrix<Value, Eigen::Dynamic, 1>;

/// The file's values must be of this type.
template <class Value>
HostMatrix<Value> host_matrix(const CoordinateMatrix& file) {
  const auto& values = std::get<std::vector<Value>>(file.values);
  std::vector<Eigen::Triplet<Value>> triplets;
  triplets.reserve(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) triplets.emplace_back(file.rows[k], file.columns[k], values[k]);
  HostMatrix<Value> A(file.m, file.n);
  A.setFromTriplets(triplets.begin(), triplets.end());
  return A;
}

template <class Value>
bool equals_its_transpose(const HostMatrix<Value>& A) {
  return (A - HostMatrix<Value>(A.transpose())).norm() <= 1e-14 * A.norm();
}

/// The main() of a peer of the zoo, whose arguments start with A.mtx --rhs b.mtx. solve(A, b, x) returns its seconds.
template <class Solve>
int run_peer(int argc, char** argv, const Solve& solve) try {
  if (argc < 4) throw UsageError("the arguments are A.mtx --rhs b.mtx.");
  const CoordinateMatrix file = read_matrix(argv[1]);
  const auto run = [&](const auto& values) {
    using Value = typename std::decay_t<decltype(values)>::value_type;
    const HostMatrix<Value> A = host_matrix<Value>(file);
    const HostVector<Value> b = host_matrix<Value>(read_matrix(argv[3])).toDense();
    if (A.cols() != A.rows() || b.size() != A.rows()) throw InputError("the sizes of A and b do not fit.");
    HostVector<Value> x(b.size());
    const double seconds = solve(A, b, x);
    constexpr double tolerance = 1e-6;  // which leaves room for the rounding floor of a thin plate
    std::printf(R"({"status": "%s", "solver": "direct", "setup_seconds": %g, "solve_seconds": 0})",
                (b - A * x).norm() <= tolerance * b.norm() ? "converged" : "failed", seconds);
  };
  std::visit(run, file.values);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
  return 2;
}

}  // namespace kola::benchmark
