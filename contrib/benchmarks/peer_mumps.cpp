// Sequential MUMPS as a user would call it: with its defaults, on one triangle of a symmetric matrix, and as positive
// definite first if the diagonal allows. Only the run that succeeds is timed.
#include <dmumps_c.h>
#include <zmumps_c.h>

#include "host_system.hpp"

namespace kola::benchmark {
namespace {

enum MumpsSymmetry { unsymmetric, positive_definite, symmetric };

void call_mumps(DMUMPS_STRUC_C& state) { dmumps_c(&state); }
void call_mumps(ZMUMPS_STRUC_C& state) { zmumps_c(&state); }

/// Replaces b by x. None if it fails.
template <class Value>
std::optional<double> seconds_with_mumps(const HostMatrix<Value>& A, HostVector<Value>& b, MumpsSymmetry symmetry) {
  std::vector<int> rows, columns;
  std::vector<Value> values;
  for (int row = 0; row < A.rows(); ++row)
    for (typename HostMatrix<Value>::InnerIterator entry(A, row); entry; ++entry) {
      if (symmetry != unsymmetric && entry.index() > row) break;
      rows.push_back(row + 1);
      columns.push_back(entry.index() + 1);
      values.push_back(entry.value());
    }

  constexpr int start = -1, end = -2, analyze_factorize_and_solve = 6, use_comm_world = -987654;
  const detail::Stopwatch stopwatch;
  std::conditional_t<std::is_same_v<Value, double>, DMUMPS_STRUC_C, ZMUMPS_STRUC_C> state{};
  state.job = start;
  state.par = 1;
  state.sym = symmetry;
  state.comm_fortran = use_comm_world;
  call_mumps(state);
  std::fill_n(state.icntl, 4, 0);  // no printing
  state.n = static_cast<int>(A.rows());
  state.nnz = static_cast<MUMPS_INT8>(values.size());
  state.irn = rows.data();
  state.jcn = columns.data();
  state.a = reinterpret_cast<decltype(state.a)>(values.data());
  state.rhs = reinterpret_cast<decltype(state.rhs)>(b.data());
  state.job = analyze_factorize_and_solve;
  call_mumps(state);
  const std::optional<double> seconds = state.infog[0] >= 0 ? std::optional(stopwatch.seconds()) : std::nullopt;
  state.job = end;
  call_mumps(state);
  return seconds;
}

template <class Value>
double solve_with_mumps(const HostMatrix<Value>& A, const HostVector<Value>& b, HostVector<Value>& x) {
  const bool is_symmetric = equals_its_transpose(A);
  const bool may_be_definite =
      is_symmetric && std::is_same_v<Value, double> && HostVector<Value>(A.diagonal()).real().minCoeff() > 0;
  if (may_be_definite)
    if (const auto seconds = seconds_with_mumps(A, x = b, positive_definite)) return *seconds;
  if (const auto seconds = seconds_with_mumps(A, x = b, is_symmetric ? symmetric : unsymmetric)) return *seconds;
  throw SetupError("MUMPS found no factors.");
}

}  // namespace
}  // namespace kola::benchmark

int main(int argc, char** argv) {
  return kola::benchmark::run_peer(
      argc, argv, [](const auto& A, const auto& b, auto& x) { return kola::benchmark::solve_with_mumps(A, b, x); });
}
