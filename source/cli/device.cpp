#include "cli/device.hpp"

#include <algorithm>
#include <kola/base/error.hpp>
#include <kola/solver/solver.hpp>
#include <stdexcept>

#include "base/messages.hpp"
#include "base/stopwatch.hpp"
#include "cli/device_input.hpp"

namespace kola::cli {
namespace {

Kokkos::ScopeGuard start_kokkos(const Communicator& ranks) {
  // Some versions warn on standard output, which belongs to --json.
  std::vector<std::string> words = {"kola", "--kokkos-disable-warnings"};
  if (ranks.size() > 1)
    words.push_back(detail::join("--kokkos-device-id=", ranks.rank_on_node() % std::max(Context::device_count(), 1)));
  std::vector<char*> argv(words.size() + 1);
  std::transform(words.begin(), words.end(), argv.begin(), [](std::string& word) { return word.data(); });
  auto argc = static_cast<int>(words.size());
  try {
    return Kokkos::ScopeGuard(argc, argv.data());
  } catch (const std::runtime_error& error) {
    throw DeviceError("the ", Context::backend(), " back end did not start: ", error.what());
  }
}

template <class Scalar, class Task>
auto with_rows_of(const System& system, const Communicator& ranks, Task task) {
  if (ranks.size() == 1) return task(WholeRows<Scalar>(system));
  return task(OwnedRows<Scalar>(std::get<CompressedMatrix>(system.matrix), Context(ranks)));
}

/// Calls `task` with the system's rows on the device, in the scalar that the system needs.
template <class Task>
auto with_rows(const System& system, const Communicator& ranks, Task task) {
  if (!system.is_complex()) return with_rows_of<double>(system, ranks, task);
#if KOLA_WITH_COMPLEX
  return with_rows_of<Complex>(system, ranks, task);
#else
  throw InputError("the system is complex, but this build is not. Configure with -DKOLA_WITH_COMPLEX=ON.");
#endif
}

struct Costs {
  double setup_seconds = 0;
  double solve_seconds = 0;
  std::size_t peak_bytes = 0;

  void join(const Costs& other) {
    setup_seconds = std::max(setup_seconds, other.setup_seconds);
    solve_seconds = std::max(solve_seconds, other.solve_seconds);
    peak_bytes = std::max(peak_bytes, other.peak_bytes);
  }
};

/// Starts from nothing but the input arrays, so that all analysis counts as setup.
template <class Rows, class Scalar>
Solution set_up_and_solve(const Rows& rows, const MultigridInput<Scalar>& for_multigrid, Vector<Scalar>& x,
                          const Vector<Scalar>& b, const Options& options) {
  const Communicator& ranks = x.context().communicator();
  // This is also the barrier from which all ranks' clocks start.
  detail::collectively(ranks, [&] { x.context().fence(); });
  const detail::Stopwatch stopwatch;
  SparseMatrix<Scalar> A = rows.new_matrix();
  if (options.preconditioner == PreconditionerKind::amg || options.preconditioner == PreconditionerKind::automatic)
    for_multigrid.give_to(A);
  const double matrix_seconds = stopwatch.seconds();

  Solver<Scalar> solver(A, options);
  Report report = solver.solve(x, b);
  const Costs most =
      detail::join_across(ranks, Costs{matrix_seconds + report.setup_seconds, report.solve_seconds, report.peak_bytes});
  report.setup_seconds = most.setup_seconds;
  report.solve_seconds = most.solve_seconds;
  report.peak_bytes = most.peak_bytes;
  Solution solution{report, {}, A.m(), A.n_nonzero_elements(), Context::backend(), ranks.size(), {}};
  if (const HierarchySummary* hierarchy = solver.hierarchy()) solution.hierarchy = *hierarchy;
  return solution;
}

template <class Rows>
Solution solve_repeatedly(const Rows& rows, const System& system, const Options& options, int repeat) {
  using Scalar = typename Rows::scalar_type;
  const Vector<Scalar> b(rows.range(), as<Scalar>(system.rhs));
  Vector<Scalar> x(rows.range());
  const MultigridInput<Scalar> for_multigrid(system, rows.range());
  Solution solution;
  for (int run = 0; run < repeat; ++run) {
    x.copy_from(as<Scalar>(system.initial));
    solution = set_up_and_solve(rows, for_multigrid, x, b, options);
  }
  const std::vector<Scalar> entries = x.to_host();
  solution.x = HostVector<Scalar>(entries.begin(), entries.end());
  return solution;
}

}  // namespace

struct Device::Runtime {
  explicit Runtime(const Communicator& ranks) : kokkos(start_kokkos(ranks)) {}
  Kokkos::ScopeGuard kokkos;
};

Device::Device(const Communicator& ranks) : ranks_(ranks) {
  detail::collectively(ranks, [&] { runtime_ = std::make_unique<Runtime>(ranks); });
}

Device::~Device() = default;

MatrixFacts Device::examine(const System& system) const {
  return with_rows(system, ranks_, [](const auto& rows) {
    const auto A = rows.new_matrix();
    return MatrixFacts{A.m(),
                       A.n(),
                       A.n_nonzero_elements(),
                       A.frobenius_norm(),
                       A.is_symmetric(),
                       A.block_size(),
                       A.n_zero_diagonals()};
  });
}

Solution Device::solve(const System& system, const Options& options, int repeat) const {
  return with_rows(system, ranks_, [&](const auto& rows) { return solve_repeatedly(rows, system, options, repeat); });
}

}  // namespace kola::cli
