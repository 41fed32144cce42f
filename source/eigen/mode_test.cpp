#include "eigen/mode_test.hpp"

#include <algorithm>
#include <cmath>

namespace kola::detail {
namespace {

/// By how much a residual at its floor may miss the default tolerance.
constexpr double floor_allowance = 100;

/// Iterations without any gain, after which the search ends. At the floor, it takes fewer.
constexpr int default_patience = 60;
constexpr int patience_at_floor = 8;

}  // namespace

ModeTest::ModeTest(const WantedModes& wanted, const Control& control, double default_rtol, double zero,
                   const Deadline& deadline, Communicator ranks)
    : wanted_(wanted),
      control_(control),
      rtol_(control.rtol.value_or(default_rtol)),
      zero_(zero),
      deadline_(deadline),
      ranks_(std::move(ranks)) {}

// A mixture of two modes on either side of the shift can have its quotient at the shift, but not a small residual.
void ModeTest::choose() {
  double least_nonzero = HUGE_VAL;
  chosen_.clear();
  for (std::size_t j = 0; j < modes_.size(); ++j) {
    if (std::abs(modes_[j].eigenvalue) > zero_) least_nonzero = std::min(least_nonzero, std::abs(modes_[j].eigenvalue));
    if (std::isfinite(modes_[j].eigenvalue)) chosen_.push_back(static_cast<int>(j));
  }
  if (static_cast<int>(chosen_.size()) < wanted_.count)
    throw InputError("there are ", chosen_.size(), " modes with a finite eigenvalue, but ", wanted_.count,
                     " are wanted.");
  if (std::isinf(least_nonzero)) least_nonzero = zero_ / rtol_;
  residuals_.assign(modes_.size(), 0);
  for (const int j : chosen_)
    if (modes_[j].residual != 0)
      residuals_[j] =
          modes_[j].residual / (std::max(std::abs(modes_[j].eigenvalue), least_nonzero) * modes_[j].inertia);

  const auto sort_by = [this](const auto& key) {
    std::stable_sort(chosen_.begin(), chosen_.end(), [&](int a, int b) { return key(modes_[a]) < key(modes_[b]); });
  };
  const auto eigenvalue = [](const ModeMeasurement& mode) { return mode.eigenvalue; };
  sort_by([&](const ModeMeasurement& mode) {
    return wanted_.shift ? std::abs(mode.eigenvalue - *wanted_.shift) + mode.residual / mode.inertia : mode.eigenvalue;
  });
  chosen_.resize(wanted_.count);
  sort_by(eigenvalue);
}

std::vector<int> ModeTest::active() const {
  std::vector<int> columns;
  for (std::size_t j = 0; j < modes_.size(); ++j)
    if (residuals_[j] > rtol_) columns.push_back(static_cast<int>(j));
  return columns;
}

bool ModeTest::goes_on(std::vector<ModeMeasurement> measurements) {
  const bool is_start = modes_.empty();
  modes_ = std::move(measurements);
  choose();
  report.iterations += is_start ? 0 : 1;
  report.residual = report.relative_residual = 0;
  bool is_at_floor = true;
  double gain = 0;
  for (const int j : chosen_) {
    if (!(residuals_[j] <= report.relative_residual)) report.relative_residual = residuals_[j];
    report.residual = std::max(report.residual, modes_[j].residual / std::sqrt(modes_[j].mass));
    is_at_floor = is_at_floor && (residuals_[j] <= rtol_ || modes_[j].residual <= modes_[j].floor);
    gain += std::log(std::abs(modes_[j].eigenvalue) + 10 * zero_) + std::log(std::max(residuals_[j], rtol_) + 1e-20);
  }
  if (is_start) report.initial_relative_residual = report.relative_residual;
  if (control_.history) report.history.push_back(report.relative_residual);
  if (control_.callback && !is_start) control_.callback(report.iterations, report.relative_residual);

  if (gain < best_ - 0.2) {
    best_ = gain;
    best_iteration_ = report.iterations;
  }
  const int idle = report.iterations - best_iteration_;
  if (report.relative_residual <= rtol_) return end(Status::converged, Cause::none, nullptr);
  if (!std::isfinite(gain))
    return end(Status::not_finite, Cause::unknown, "The iteration overflowed. Scale the matrices.");
  if (is_at_floor && idle >= patience_at_floor) {
    if (!control_.rtol && report.relative_residual <= floor_allowance * rtol_)
      return end(Status::converged, Cause::none,
                 "The residuals are down to their rounding floors, of which some lie above the tolerance.");
    return end(Status::stagnated, Cause::rounding,
               "The residuals are down to the rounding of K x: the modes are as accurate as that allows. Raise rtol.");
  }
  if (idle >= (control_.patience > 0 ? control_.patience : default_patience))
    return end(Status::stagnated, Cause::slow,
               "The residuals no longer fall. Give hints for multigrid, or try solver direct.");
  if (report.iterations == control_.max_iterations)
    return end(Status::iteration_limit, Cause::slow, "The iterations ran out: raise max_iterations.");
  if (deadline_.has_passed(ranks_))
    return end(Status::iteration_limit, Cause::time_limit, "The time ran out: raise time_limit.");
  return true;
}

bool ModeTest::end(Status status, Cause cause, const char* note) {
  report.status = status;
  report.cause = cause;
  if (note != nullptr) report.notes.emplace_back(note);
  return false;
}

}  // namespace kola::detail
