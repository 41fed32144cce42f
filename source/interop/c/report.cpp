// What a solver's handle tells of its last solve.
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

kola_report describe_report(const kola_solver& solver) {
  if (!solver.report) throw UsageError("there is no report before the first solve.");
  const Report& report = *solver.report;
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
          solver.report_text.c_str(),
          to_string(report.cause),
          report.free_row.value_or(-1),
          std::visit([&](const auto& A) { return free_motion_of(solver, A) != nullptr ? 1 : 0; }, solver.matrix.any)};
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
}  // namespace kola::c

using namespace kola::c;

kola_status kola_solver_free_motion(kola_solver* solver, kola_array motion) {
  return visit_solver(__func__, solver,
                      [&](kola_solver& handle, const auto& A) { write_free_motion(handle, A, motion); });
}

kola_status kola_solver_report(kola_solver* solver, kola_report* report, size_t size) {
  return guarded(__func__,
                 [&](Call&) { write_report(describe_report(look_up(solver)), not_null(report, "report"), size); });
}
