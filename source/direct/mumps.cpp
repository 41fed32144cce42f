// The multifrontal factorisations of MUMPS (Amestoy, Duff, L'Excellent and Koster, SIMAX 23, 2001). Controls and
// results are numbered from 1, as in its manual.
#include <dmumps_c.h>
#include <zmumps_c.h>

#include <complex>
#include <mutex>

#include "base/abandonable.hpp"
#include "base/deadline.hpp"
#include "base/host_memory.hpp"
#include "direct/mumps_library.hpp"
#include "direct/on_first_rank.hpp"

namespace kola::detail {
namespace {

static_assert(std::is_same_v<MUMPS_INT, Index>, "Kola needs a MUMPS with 32-bit integers");

/// All instances share the variables of its Fortran modules.
std::mutex mumps_mutex;

template <class Value>
class Mumps final : public HostSolver<Value>, public std::enable_shared_from_this<Mumps<Value>> {
 public:
  explicit Mumps(Communicator ranks) : library_(*MumpsLibrary::find(ranks)), ranks_(std::move(ranks)) {}
  Mumps(const Mumps&) = delete;
  Mumps& operator=(const Mumps&) = delete;

  ~Mumps() override {
    if (is_started_ && library_.is_usable()) call(Job::end);
  }

  bool factorize(HostEntries<Value> matrix) override {
    if (is_started_) {
      matrix_.values = std::move(matrix.values);
    } else {
      matrix_ = std::move(matrix);
    }
    if (library_.is_sequential) {
      run_abandonable([self = this->shared_from_this()] { self->compute(); });
    } else {
      compute();
    }
    return infog(1) >= 0;
  }

  void solve(std::vector<Value>& b) override {
    state_.rhs = reinterpret_cast<Number*>(b.data());
    state_.lrhs = state_.n;
    state_.nrhs = static_cast<int>(b.size() / std::max(state_.n, 1));
    call(Job::solve);
    check();
  }

  FactorSize size() const override {
    const double entries = infog(29) < 0 ? -1e6 * infog(29) : infog(29);
    return {entries, (is_real ? 1 : 4) * state_.rinfog[2]};
  }

 private:
  static constexpr bool is_real = std::is_same_v<Value, double>;
  using State = std::conditional_t<is_real, DMUMPS_STRUC_C, ZMUMPS_STRUC_C>;
  using Number = std::remove_pointer_t<decltype(State::a)>;

  enum class Job { end = -2, start = -1, analyze = 1, factorize = 2, solve = 3 };

  int& icntl(int number) { return state_.icntl[number - 1]; }
  int info(int number) const { return state_.info[number - 1]; }
  int infog(int number) const { return state_.infog[number - 1]; }

  bool is_singular() const { return infog(1) == -10; }
  bool is_out_of_memory() const { return infog(1) == -5 || infog(1) == -7 || infog(1) == -13; }
  bool has_outgrown_workspace() const {
    return infog(1) == -8 || infog(1) == -9 || infog(1) == -14 || infog(1) == -17 || infog(1) == -20;
  }

  void call(Job job) {
    const std::lock_guard lock(mumps_mutex);
    state_.job = static_cast<int>(job);
    state_.a = reinterpret_cast<Number*>(matrix_.values.data());
    reinterpret_cast<void (*)(State*)>(is_real ? library_.real : library_.complex)(&state_);
  }

  void check() const {
    if (is_out_of_memory())
      throw OutOfMemory("the direct solve needs about ", infog(17), " MB of the host's memory, and could not get it.");
    if (infog(1) < 0) throw SetupError("MUMPS failed with the error ", infog(1), ", and the detail ", infog(2), ".");
  }

  void analyze() {
    state_.par = 1;
    state_.sym = matrix_.is_lower_triangle ? 2 : 0;
    state_.comm_fortran = library_.handle_of(ranks_);
    call(Job::start);
    check();
    is_started_ = true;
    icntl(1) = icntl(2) = icntl(3) = icntl(4) = 0;  // no printing
    for (std::vector<Index>* numbers : {&matrix_.rows, &matrix_.columns})
      for (Index& number : *numbers) ++number;
    state_.n = matrix_.size;
    state_.nnz = static_cast<MUMPS_INT8>(matrix_.rows.size());
    state_.irn = matrix_.rows.data();
    state_.jcn = matrix_.columns.data();
    call(Job::analyze);
    if (infog(1) == -6) {  // its matching leaves out zeros, and has found no diagonal
      icntl(6) = 0;
      call(Job::analyze);
    }
    check();
    require_memory(1e6 * info(15));
  }

  /// Delayed pivots make fronts larger than the analysis foresaw. The margin for them, in percent, then grows.
  void compute() {
    if (!is_started_) analyze();
    SetupDeadline::require_time_left(ranks_);
    constexpr int widest_margin = 100'000;
    for (call(Job::factorize); has_outgrown_workspace() && icntl(14) < widest_margin; call(Job::factorize)) {
      icntl(14) *= 3;
      require_memory(1e6 * info(15) * icntl(14) / 100);
    }
    if (!is_singular()) check();
  }

  void require_memory(double bytes) const {
    collectively(ranks_, [&] { require_host_memory(bytes, ranks_.rank_on_node() + 1, blas_address_space()); });
  }

  const MumpsLibrary& library_;
  Communicator ranks_;
  HostEntries<Value> matrix_;
  State state_{};
  bool is_started_ = false;
};

bool has_mumps_on_all(const Communicator& ranks) { return !on_any_rank(ranks, MumpsLibrary::find(ranks) == nullptr); }

}  // namespace

bool has_mumps(const Communicator& ranks) {
  return has_mumps_on_all(ranks) || on_any_rank(ranks, ranks.rank() == 0 && has_mumps_on_all({}));
}

template <class Value>
std::shared_ptr<HostSolver<Value>> make_mumps(const Communicator& ranks) {
  if (has_mumps_on_all(ranks)) return std::make_shared<Mumps<Value>>(ranks);
  return std::make_shared<OnFirstRank<Value>>(ranks, [] { return std::make_shared<Mumps<Value>>(Communicator()); });
}

template std::shared_ptr<HostSolver<double>> make_mumps(const Communicator&);
template std::shared_ptr<HostSolver<std::complex<double>>> make_mumps(const Communicator&);

}  // namespace kola::detail
