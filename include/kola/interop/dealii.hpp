// A solver for deal.II's own matrices and vectors. Link kola::c: this needs neither Kokkos nor nvcc, so a deal.II that
// was built for the CPU can solve on a GPU.
#pragma once

#include <deal.II/lac/solver_control.h>
#include <deal.II/lac/vector.h>

#include <algorithm>
#include <kola/interop/binding.hpp>
#include <kola/interop/dealii_rows.hpp>
#include <map>
#include <string>
#include <vector>

namespace kola::deal_ii {
namespace detail {

inline void check(kola_status status) { AssertThrow(status == KOLA_SUCCESS, dealii::ExcMessage(kola_last_error())); }

namespace binding = kola::detail::binding;
using binding::array;

}  // namespace detail

/// Takes the place of a deal.II solver and its preconditioner. Bad input throws dealii::ExcMessage, with Kola's reason.
template <class Number = double>
class Solver {
 public:
  struct AdditionalData {
    /// For multigrid on a system of equations, as DoFTools::extract_constant_modes gives them.
    std::vector<std::vector<bool>> constant_modes;

    /// Further vectors that the matrix nearly annihilates, such as rotations. There may be 12 in all.
    std::vector<std::vector<double>> constant_modes_values;

    /// By Kola's keys, as in {"preconditioner", "amg"}. The SolverControl sets the tolerance and the iteration limit.
    std::map<std::string, std::string> options;
  };

  /// `control` must outlive the solver.
  explicit Solver(dealii::SolverControl& control, AdditionalData data = {})
      : control_(control), data_(std::move(data)) {
    detail::check(detail::binding::start_once(KOLA_DEFAULT_DEVICE));
    detail::check(kola_context_create(context_.reset(), nullptr));
  }

  /// Copies the matrix. If its pattern is that of the last one, the preconditioner is kept, refreshed or rebuilt as
  /// the option `upkeep` says.
  void initialize(const dealii::SparseMatrix<Number>& A) {
    detail::CompressedRows<Number> rows(A);
    if (solver_ != nullptr && rows.offsets == rows_.offsets && rows.columns == rows_.columns)
      return detail::check(kola_matrix_update_values(matrix_, detail::array(rows.values)));

    solver_.reset();
    detail::check(kola_matrix_create_csr(matrix_.reset(), context_, A.m(), A.n(), detail::array(rows.offsets),
                                         detail::array(rows.columns), detail::array(rows.values), 0));
    pass_modes();
    detail::binding::Solver solver;
    detail::check(kola_solver_create(solver.reset(), matrix_));
    for (const auto& [key, value] : data_.options) detail::check(kola_solver_set(solver, key.c_str(), value.c_str()));
    solver_ = std::move(solver);
    rows.values = std::vector<Number>();
    rows_ = std::move(rows);
  }

  /// Solves with the matrix of the last initialize(), from the guess in `x`. The control sees every residual, but only
  /// afterwards. @throws dealii::SolverControl::NoConvergence
  void solve(dealii::Vector<Number>& x, const dealii::Vector<Number>& b) {
    AssertThrow(solver_ != nullptr, dealii::ExcMessage("Kola's solver has no matrix yet. Call initialize first."));
    dealii::Vector<Number> residual(b.size());
    detail::check(kola_matrix_multiply(matrix_, detail::array(residual), detail::array(x)));
    residual -= b;
    const double initial = residual.l2_norm();
    control_.check(0, initial);
    const auto* reducing = dynamic_cast<const dealii::ReductionControl*>(&control_);
    const double tolerance = std::max(control_.tolerance(), reducing ? reducing->reduction() * initial : 0);
    set("rtol", 0);
    set("atol", tolerance);
    set("max_iterations", std::min(control_.max_steps(), 1U << 30));

    const kola_status status = kola_solver_solve(solver_, detail::array(x), detail::array(b));
    if (status != KOLA_NOT_CONVERGED) detail::check(status);
    const kola_report outcome = report();
    const double scale = b.l2_norm();
    for (int step = 1; step < outcome.iterations; ++step)
      control_.check(step, scale * outcome.relative_residuals[step]);
    control_.check(outcome.iterations, outcome.residual);
    // An IterationNumberControl asks for no more than its steps, or for as many of them as gain anything.
    const bool has_done_its_steps = dynamic_cast<const dealii::IterationNumberControl*>(&control_) != nullptr &&
                                    (outcome.verdict == KOLA_ITERATION_LIMIT || outcome.verdict == KOLA_STAGNATED);
    AssertThrow(status == KOLA_SUCCESS || has_done_its_steps,
                dealii::SolverControl::NoConvergence(outcome.iterations, outcome.residual));
  }

  void solve(const dealii::SparseMatrix<Number>& A, dealii::Vector<Number>& x, const dealii::Vector<Number>& b) {
    initialize(A);
    solve(x, b);
  }

  /// Of the last solve, whether it converged or not. Its `text` says what Kola chose, and what to try after a failure.
  kola_report report() const {
    kola_report last{};
    detail::check(kola_solver_report(solver_, &last, sizeof last));
    return last;
  }

 private:
  void set(const char* key, double value) {
    detail::check(kola_solver_set(solver_, key, detail::binding::text_of(value).c_str()));
  }

  void pass_modes() {
    std::vector<Number> modes;
    for (const auto& mode : data_.constant_modes) modes.insert(modes.end(), mode.begin(), mode.end());
    for (const auto& mode : data_.constant_modes_values) modes.insert(modes.end(), mode.begin(), mode.end());
    const auto count = static_cast<int>(data_.constant_modes.size() + data_.constant_modes_values.size());
    detail::check(kola_matrix_set_near_nullspace(matrix_, count, detail::array(modes)));
  }

  dealii::SolverControl& control_;
  AdditionalData data_;
  detail::CompressedRows<Number> rows_;  ///< The pattern alone.
  detail::binding::Context context_;
  detail::binding::Matrix matrix_;
  detail::binding::Solver solver_;
};

}  // namespace kola::deal_ii
