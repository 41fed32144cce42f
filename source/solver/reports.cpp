#include "solver/reports.hpp"

#include <algorithm>
#include <cmath>

#include "krylov/advice.hpp"

namespace kola::detail {

void append(Report& whole, Report next) {
  if (whole.solver.empty()) {
    whole = std::move(next);
    return;
  }
  whole.notes.pop_back();  // advice on a failure that is past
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
