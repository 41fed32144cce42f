// What a solver's handle tells of its last solve.
#include <algorithm>
#include <cstring>

#include "base/messages.hpp"
#include "interop/c/arrays.hpp"
#include "interop/c/handles.hpp"

namespace kola::c {
namespace {

template <class Scalar>
const Vector<Scalar>* free_motion_of(const kola_solver& handle, const LinearOperator<Scalar>& /*matrix*/) {
  return handle.any ? std::get<Solver<Scalar>>(*handle.any).free_motion() : nullptr;
}

template <class Scalar>
void write_free_motion(const kola_solver& handle, const LinearOperator<Scalar>& A, const kola_array& motion) {
  const Vector<Scalar>* found = free_motion_of(handle, A);
  if (found == nullptr) throw UsageError("there is no free motion. See has_free_motion in the last solve's report.");
  const Index size = found->locally_owned_size();
  detail::collectively(A.context().communicator(), [&] { check_array(motion, "the motion", type_of<Scalar>(), size); });
  detail::copy_bytes(A.context(), const_cast<void*>(motion.data), found->data(), size * sizeof(Scalar));
  A.context().fence();
}

constexpr int verdict_of(Status status) { return KOLA_CONVERGED + static_cast<int>(status); }

static_assert(KOLA_CONVERGED == verdict_of(Status::converged));
static_assert(KOLA_ITERATION_LIMIT == verdict_of(Status::iteration_limit));
static_assert(KOLA_STAGNATED == verdict_of(Status::stagnated));
static_assert(KOLA_BREAKDOWN == verdict_of(Status::breakdown));
static_assert(KOLA_INDEFINITE == verdict_of(Status::indefinite));
static_assert(KOLA_NOT_FINITE == verdict_of(Status::not_finite));

std::size_t worst_of(const std::vector<Report>& reports) {
  const auto badness = [](const Report& report) { return report.converged() ? report.iterations : INT32_MAX; };
  const auto is_better = [&](const Report& a, const Report& b) { return badness(a) < badness(b); };
  return std::max_element(reports.begin(), reports.end(), is_better) - reports.begin();
}

kola_report describe_report(const kola_solver& solver, std::int64_t index) {
  if (solver.reports.empty()) throw UsageError("there is no report before the first solve.");
  if (index < 0 || index >= static_cast<std::int64_t>(solver.reports.size()))
    throw UsageError("there are ", solver.reports.size(), " reports, and so none of the index ", index, ".");
  const Report& report = solver.reports[index];
  const auto is_singular = [](const Report& any) { return any.cause == Cause::singular; };
  const bool shows_motion =
      is_singular(report) && std::none_of(solver.reports.begin(), solver.reports.begin() + index, is_singular);
  return {verdict_of(report.status),
          report.iterations,
          report.residual,
          report.relative_residual,
          report.initial_relative_residual,
          report.setup_seconds,
          report.solve_seconds,
          static_cast<std::int64_t>(report.peak_bytes),
          report.history.data(),
          report.solver.c_str(),
          report.preconditioner.c_str(),
          to_string(report.upkeep),
          solver.report_texts[index].c_str(),
          to_string(report.cause),
          report.free_row.value_or(-1),
          solver.has_free_motion && solver.any && shows_motion ? 1 : 0};
}

/// An older caller gets the members that it knows, and a newer one zeros for the rest.
void write_report(const kola_report& report, kola_report* callers, std::size_t size) {
  constexpr std::size_t first_version = offsetof(kola_report, text) + sizeof(const char*);
  if (size < first_version)
    throw UsageError("the size ", size, " is too small for a report. Pass sizeof(kola_report).");
  std::memset(callers, 0, size);
  std::memcpy(callers, &report, std::min(size, sizeof report));
}

}  // namespace

void keep_reports(kola_solver& solver, std::vector<Report> reports, bool has_free_motion) {
  solver.reports = std::move(reports);
  solver.has_free_motion = has_free_motion;
  solver.report_texts.clear();
  for (Report& report : solver.reports) {
    if (solver.matrix.one_based) report = report.one_based();
    solver.report_texts.push_back(detail::join(report));
    solver.report_texts.back().pop_back();  // the last line's end
  }
  const std::size_t worst = worst_of(solver.reports);
  if (!solver.reports[worst].converged())
    throw NotConverged("the solve did not converge.\n", solver.report_texts[worst]);
}

}  // namespace kola::c

using namespace kola::c;

kola_status kola_solver_free_motion(kola_solver* solver, kola_array motion) {
  return visit_solver(__func__, solver,
                      [&](kola_solver& handle, const auto& A) { write_free_motion(handle, A, motion); });
}

kola_status kola_solver_report(kola_solver* solver, kola_report* report, size_t size) {
  return guarded(__func__, [&](Call&) {
    const kola_solver& handle = look_up(solver);
    write_report(describe_report(handle, static_cast<std::int64_t>(worst_of(handle.reports))),
                 not_null(report, "report"), size);
  });
}

kola_status kola_solver_report_of(kola_solver* solver, int index, kola_report* report, size_t size) {
  return guarded(__func__, [&](Call&) {
    write_report(describe_report(look_up(solver), index), not_null(report, "report"), size);
  });
}
