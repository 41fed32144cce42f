#include "cli/device.hpp"

#include <array>
#include <kola/base/error.hpp>
#include <kola/solver/solver.hpp>
#include <stdexcept>

#include "base/stopwatch.hpp"

namespace kola::cli {
namespace {

template <class Scalar>
using HostVector = std::vector<std::conditional_t<is_complex<Scalar>, std::complex<double>, double>>;

template <class Scalar>
const HostVector<Scalar>& as(const HostValues& values) {
  return std::get<HostVector<Scalar>>(values);
}

Kokkos::ScopeGuard start_kokkos() {
  // Some versions warn on standard output, which belongs to --json.
  std::string program = "kola";
  std::string quiet = "--kokkos-disable-warnings";
  std::array<char*, 3> argv = {program.data(), quiet.data(), nullptr};
  int argc = 2;
  try {
    return Kokkos::ScopeGuard(argc, argv.data());
  } catch (const std::runtime_error& error) {
    throw DeviceError("the ", Context::backend(), " back end did not start: ", error.what());
  }
}

template <class Scalar>
SparseMatrix<Scalar> upload_matrix(const System& system) {
  if (const auto* file = std::get_if<CoordinateMatrix>(&system.matrix))
    return SparseMatrix<Scalar>::from_coo(file->m, file->n, file->rows, file->columns, as<Scalar>(file->values));
  const auto& rows = std::get<CompressedMatrix>(system.matrix);
  return SparseMatrix<Scalar>(rows.m, rows.m, rows.offsets, rows.columns, as<Scalar>(rows.values));
}

/// Calls `task` with the system's matrix on the device, in the scalar that the system needs.
template <class Task>
auto with_matrix(const System& system, Task task) {
  const Kokkos::ScopeGuard kokkos = start_kokkos();
  if (!system.is_complex()) return task(upload_matrix<double>(system));
#if KOLA_WITH_COMPLEX
  return task(upload_matrix<Complex>(system));
#else
  throw InputError("the system is complex, but this build is not. Configure with -DKOLA_WITH_COMPLEX=ON.");
#endif
}

/// Starts from nothing but the compressed rows of `source`, so that all analysis counts as setup.
template <class Scalar>
Report set_up_and_solve(SparseMatrix<Scalar>& source, Vector<Scalar>& x, const Vector<Scalar>& b,
                        const Options& options) {
  const View<Scalar> values = source.values();
  source.context().fence();
  const detail::Stopwatch stopwatch;
  const auto A =
      SparseMatrix<Scalar>::wrap(source.m(), source.n(), source.row_offsets(), source.column_indices(), values);
  const double wrapping_seconds = stopwatch.seconds();

  Report report = Solver<Scalar>(A, options).solve(x, b);
  report.setup_seconds += wrapping_seconds;
  return report;
}

template <class Scalar>
Solution solve_repeatedly(SparseMatrix<Scalar>& A, const System& system, const Options& options, int repeat) {
  const Vector<Scalar> b(A.range(), as<Scalar>(system.rhs));
  Vector<Scalar> x(A.domain());
  Report report;
  for (int run = 0; run < repeat; ++run) {
    x.copy_from(as<Scalar>(system.initial));
    report = set_up_and_solve(A, x, b, options);
  }
  const std::vector<Scalar> entries = x.to_host();
  return {report,
          HostVector<Scalar>(entries.begin(), entries.end()),
          A.m(),
          A.n_nonzero_elements(),
          Context::backend(),
          A.context().communicator().size()};
}

}  // namespace

MatrixFacts examine_on_device(const System& system) {
  return with_matrix(system, [](const auto& A) {
    return MatrixFacts{A.m(),
                       A.n(),
                       A.n_nonzero_elements(),
                       A.frobenius_norm(),
                       A.is_symmetric(),
                       A.block_size(),
                       A.n_zero_diagonals()};
  });
}

Solution solve_on_device(const System& system, const Options& options, int repeat) {
  return with_matrix(system, [&](auto A) { return solve_repeatedly(A, system, options, repeat); });
}

}  // namespace kola::cli
