#include "cli/device.hpp"

#include <algorithm>
#include <kola/base/error.hpp>
#include <kola/solver/solver.hpp>
#include <stdexcept>

#include "base/messages.hpp"
#include "base/stopwatch.hpp"

namespace kola::cli {
namespace {

template <class Scalar>
using HostVector = std::vector<std::conditional_t<is_complex<Scalar>, std::complex<double>, double>>;

template <class Scalar>
const HostVector<Scalar>& as(const HostValues& values) {
  return std::get<HostVector<Scalar>>(values);
}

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

/// The compressed rows of a whole matrix, on one rank.
template <class Scalar>
class WholeRows {
 public:
  using scalar_type = Scalar;

  explicit WholeRows(const System& system) : source_(upload(system)), values_(source_.values()) {}

  const Partition& range() const { return source_.range(); }

  SparseMatrix<Scalar> new_matrix() const {
    return SparseMatrix<Scalar>::wrap(source_.m(), source_.n(), source_.row_offsets(), source_.column_indices(),
                                      values_);
  }

 private:
  static SparseMatrix<Scalar> upload(const System& system) {
    if (const auto* file = std::get_if<CoordinateMatrix>(&system.matrix))
      return SparseMatrix<Scalar>::from_coo(file->m, file->n, file->rows, file->columns, as<Scalar>(file->values));
    const auto& rows = std::get<CompressedMatrix>(system.matrix);
    return SparseMatrix<Scalar>(rows.m, rows.n, rows.offsets, rows.columns, as<Scalar>(rows.values));
  }

  SparseMatrix<Scalar> source_;
  View<Scalar> values_;
};

/// This rank's compressed rows, with global columns.
template <class Scalar>
class OwnedRows {
 public:
  using scalar_type = Scalar;

  OwnedRows(const CompressedMatrix& rows, const Context& context)
      : range_(Partition::from_owned_size(rows.owned_rows(), context)),
        domain_(Partition::from_owned_size(rows.owned_columns, context)),
        offsets_(0, context, "kola::cli::offsets"),
        columns_(0, context, "kola::cli::columns"),
        values_(0, context, "kola::cli::values") {
    detail::collectively(context.communicator(), [&] {
      upload(offsets_, rows.offsets);
      upload(columns_, rows.columns);
      upload(values_, as<Scalar>(rows.values));
      context.fence();
    });
  }

  const Partition& range() const { return range_; }

  SparseMatrix<Scalar> new_matrix() const {
    return SparseMatrix<Scalar>(range_, domain_, offsets_.view(), columns_.view(), values_.view());
  }

 private:
  template <class T, class Item>
  static void upload(Buffer<T>& buffer, const std::vector<Item>& items) {
    static_assert(sizeof(T) == sizeof(Item));
    buffer.resize(items.size());
    if (!items.empty()) detail::copy_bytes(buffer.context(), buffer.data(), items.data(), items.size() * sizeof(T));
  }

  Partition range_;
  Partition domain_;
  Buffer<Offset> offsets_;
  Buffer<Index> columns_;
  Buffer<Scalar> values_;
};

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

/// Starts from nothing but the compressed rows, so that all analysis counts as setup.
template <class Rows, class Scalar>
Solution set_up_and_solve(const Rows& rows, Vector<Scalar>& x, const Vector<Scalar>& b, const Options& options) {
  const Communicator& ranks = x.context().communicator();
  // This is also the barrier from which all ranks' clocks start.
  detail::collectively(ranks, [&] { x.context().fence(); });
  const detail::Stopwatch stopwatch;
  const SparseMatrix<Scalar> A = rows.new_matrix();
  const double matrix_seconds = stopwatch.seconds();

  Report report = Solver<Scalar>(A, options).solve(x, b);
  const Costs most =
      detail::join_across(ranks, Costs{matrix_seconds + report.setup_seconds, report.solve_seconds, report.peak_bytes});
  report.setup_seconds = most.setup_seconds;
  report.solve_seconds = most.solve_seconds;
  report.peak_bytes = most.peak_bytes;
  return {report, {}, A.m(), A.n_nonzero_elements(), Context::backend(), ranks.size()};
}

template <class Rows>
Solution solve_repeatedly(const Rows& rows, const System& system, const Options& options, int repeat) {
  using Scalar = typename Rows::scalar_type;
  const Vector<Scalar> b(rows.range(), as<Scalar>(system.rhs));
  Vector<Scalar> x(rows.range());
  Solution solution;
  for (int run = 0; run < repeat; ++run) {
    x.copy_from(as<Scalar>(system.initial));
    solution = set_up_and_solve(rows, x, b, options);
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
