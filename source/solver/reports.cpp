#include "solver/reports.hpp"

#include <algorithm>
#include <cmath>

#include "krylov/advice.hpp"

namespace kola::detail {

void append(Report& whole, Report next) {
  if (whole.solver.empty() && whole.iterations == 0) {
    whole = std::move(next);
    return;
  }
  if (!whole.notes.empty()) whole.notes.pop_back();  // advice on a failure that is past
  next.initial_relative_residual = whole.initial_relative_residual;
  if (!whole.history.empty() && !next.history.empty()) next.history.erase(next.history.begin());
  next.iterations += whole.iterations;
  next.history.insert(next.history.begin(), whole.history.begin(), whole.history.end());
  if (!next.history.empty()) next.history.back() = next.relative_residual;
  for (const std::string& note : whole.notes)
    next.notes.erase(std::remove(next.notes.begin(), next.notes.end(), note), next.notes.end());
  next.notes.insert(next.notes.begin(), whole.notes.begin(), whole.notes.end());
  next.notes_from_one.merge(whole.notes_from_one);
  whole = std::move(next);
}

bool is_final(const Report& whole, const Control& control) {
  return !whole.solver.empty() && (whole.converged() || whole.iterations == control.max_iterations ||
                                   whole.cause == Cause::singular || whole.cause == Cause::time_limit);
}

Control control_for_rest(const Control& callers, const Report& whole, const Deadline& deadline) {
  Control control = callers;
  control.max_iterations -= whole.iterations;
  control.time_limit = deadline.seconds_left();
  if (callers.callback)
    control.callback = [&callers, done = whole.iterations](int iteration, double residual) {
      callers.callback(done + iteration, residual);
    };
  return control;
}

void mark_out_of_time(Report& report) {
  report.status = Status::iteration_limit;
  report.cause = Cause::time_limit;
  report.ran_out_of_patience = false;
  report.notes.back() = advice(report, {});
}

double decades_between(double start, double reached) {
  return start > reached ? std::min(std::log10(start / reached), 16.0) : 0;
}

}  // namespace kola::detail
