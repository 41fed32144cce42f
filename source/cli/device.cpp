#include "cli/device.hpp"

#include <algorithm>
#include <kola/base/error.hpp>
#include <kola/eigen/modes.hpp>
#include <kola/solver/solver.hpp>

#include "base/messages.hpp"
#include "base/stopwatch.hpp"
#include "cli/device_input.hpp"
#include "device/start_kokkos.hpp"
#include "solver/descriptors.hpp"

namespace kola::cli {
namespace {

std::optional<int> device_of_rank(const Communicator& ranks) {
  if (ranks.size() == 1) return std::nullopt;
  return ranks.rank_on_node() % std::max(Context::device_count(), 1);
}

template <class Scalar, class Task>
auto with_rows_of(const System& system, const Communicator& ranks, Task task) {
  if (ranks.size() == 1) return task(AllRows<Scalar>(system));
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

Report summarize(const std::vector<Report>& reports) {
  Report summary = *std::max_element(reports.begin(), reports.end(), [](const Report& a, const Report& b) {
    return std::pair(!a.converged(), a.iterations) < std::pair(!b.converged(), b.iterations);
  });
  summary.setup_seconds = reports.back().setup_seconds;  // with the fallbacks of all
  summary.solve_seconds = 0;
  summary.peak_bytes = reports.back().peak_bytes;
  for (const Report& report : reports) {
    summary.solve_seconds += report.solve_seconds;
    summary.residual = std::max(summary.residual, report.residual);
    summary.relative_residual = std::max(summary.relative_residual, report.relative_residual);
  }
  return summary;
}

template <class Scalar>
HostValues on_host(const Vector<Scalar>& vector) {
  const std::vector<Scalar> entries = vector.to_host();
  return HostVector<Scalar>(entries.begin(), entries.end());
}

/// Calls work(A), which returns a Solution with its report. It starts from nothing but the input arrays, so that all
/// analysis counts as setup.
template <class Rows, class Scalar, class Work>
Solution with_new_matrix(const Rows& rows, const MultigridInput<Scalar>& for_multigrid, const Options& options,
                         const Work& work) {
  const Context& context = rows.range().context();
  const Communicator& ranks = context.communicator();
  // This is also the barrier from which all ranks' clocks start.
  detail::collectively(ranks, [&] { context.fence(); });
  const detail::Stopwatch stopwatch;
  SparseMatrix<Scalar> A = rows.new_matrix();
  if (options.preconditioner == PreconditionerKind::automatic ||
      detail::properties_of(options.preconditioner).cost != detail::Cost::light ||
      options.inner.chebyshev != PreconditionerKind::automatic)
    for_multigrid.give_to(A);
  const double matrix_seconds = stopwatch.seconds();

  Solution solution = work(A);
  Report& report = solution.report;
  const Costs most =
      detail::join_across(ranks, Costs{matrix_seconds + report.setup_seconds, report.solve_seconds, report.peak_bytes});
  report.setup_seconds = most.setup_seconds;
  report.solve_seconds = most.solve_seconds;
  report.peak_bytes = most.peak_bytes;
  solution.rows = A.m();
  solution.nonzeros = A.n_nonzero_elements();
  solution.backend = Context::backend();
  solution.ranks = ranks.size();
  return solution;
}

template <class Scalar>
Solution set_up_and_solve(const SparseMatrix<Scalar>& A, std::vector<Vector<Scalar>>& x,
                          const std::vector<Vector<Scalar>>& b, const Options& options) {
  Solver<Scalar> solver(A, options);
  Solution solution;
  solution.each = x.size() == 1 ? std::vector{solver.solve(x[0], b[0])} : solver.solve(x, b);
  solution.report = summarize(solution.each);
  if (const HierarchySummary* hierarchy = solver.hierarchy()) solution.hierarchy = *hierarchy;
  if (const Vector<Scalar>* motion = solver.free_motion()) solution.free_motion = on_host(*motion);
  return solution;
}

template <class Rows>
Solution find_modes_repeatedly(const Rows& rows, const System& system, const WantedModes& wanted,
                               const Options& options, int repeat) {
  using Scalar = typename Rows::scalar_type;
  const MultigridInput<Scalar> for_multigrid(system, rows.range());
  std::optional<OwnedRows<Scalar>> mass;
  if (system.mass) mass.emplace(*system.mass, rows.range().context());
  const auto find = [&](const SparseMatrix<Scalar>& K) {
    const detail::Stopwatch stopwatch;
    const Eigenpairs<Scalar> pairs = mass ? modes(K, mass->new_matrix(), wanted, options) : modes(K, wanted, options);
    Solution solution;
    solution.report = pairs.report;
    solution.report.setup_seconds = stopwatch.seconds() - pairs.report.solve_seconds;  // with that of the mass matrix
    solution.eigenvalues = pairs.eigenvalues;
    solution.residuals = pairs.residuals;
    for (const Vector<Scalar>& vector : pairs.vectors) solution.x.push_back(on_host(vector));
    return solution;
  };
  Solution solution;
  for (int run = 0; run < repeat; ++run) solution = with_new_matrix(rows, for_multigrid, options, find);
  return solution;
}

template <class Rows>
Solution solve_repeatedly(const Rows& rows, const System& system, const Options& options, int repeat) {
  using Scalar = typename Rows::scalar_type;
  std::vector<Vector<Scalar>> b, x;
  for (const HostValues& rhs : system.rhs) {
    b.emplace_back(rows.range(), as<Scalar>(rhs));
    x.emplace_back(rows.range());
  }
  const MultigridInput<Scalar> for_multigrid(system, rows.range());
  Solution solution;
  for (int run = 0; run < repeat; ++run) {
    for (std::size_t c = 0; c < x.size(); ++c) x[c].copy_from(as<Scalar>(system.initial[c]));
    solution = with_new_matrix(rows, for_multigrid, options,
                               [&](const SparseMatrix<Scalar>& A) { return set_up_and_solve(A, x, b, options); });
  }
  for (const Vector<Scalar>& vector : x) solution.x.push_back(on_host(vector));
  return solution;
}

}  // namespace

struct Device::Runtime {
  explicit Runtime(const Communicator& ranks) { detail::start_kokkos(device_of_rank(ranks)); }
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime() { Kokkos::finalize(); }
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
                       !A.is_symmetric() && A.is_complex_symmetric(),
                       A.block_size(),
                       A.n_zero_diagonals()};
  });
}

Solution Device::solve(const System& system, const Options& options, int repeat) const {
  return with_rows(system, ranks_, [&](const auto& rows) { return solve_repeatedly(rows, system, options, repeat); });
}

Solution Device::find_modes(const System& system, const WantedModes& wanted, const Options& options, int repeat) const {
  return with_rows(system, ranks_,
                   [&](const auto& rows) { return find_modes_repeatedly(rows, system, wanted, options, repeat); });
}

}  // namespace kola::cli
