#include <iomanip>
#include <kola/base/error.hpp>
#include <kola/krylov/report.hpp>
#include <ostream>

namespace kola {

const char* to_string(Status status) {
  switch (status) {
    case Status::converged:
      return "converged";
    case Status::iteration_limit:
      return "iteration_limit";
    case Status::stagnated:
      return "stagnated";
    case Status::breakdown:
      return "breakdown";
    case Status::indefinite:
      return "indefinite";
    case Status::not_finite:
      return "not_finite";
  }
  return "unknown";
}

const char* to_string(Cause cause) {
  switch (cause) {
    case Cause::none:
      return "none";
    case Cause::singular:
      return "singular";
    case Cause::rounding:
      return "rounding";
    case Cause::diverged:
      return "diverged";
    case Cause::slow:
      return "slow";
    case Cause::time_limit:
      return "time_limit";
    case Cause::unknown:
      break;
  }
  return "unknown";
}

const char* to_string(Upkeep upkeep) {
  return upkeep == Upkeep::keep ? "keep" : upkeep == Upkeep::refresh ? "refresh" : "rebuild";
}

Report Report::one_based() const {
  Report copy = *this;
  for (std::string& note : copy.notes)
    if (const auto found = notes_from_one.find(note); found != notes_from_one.end()) note = found->second;
  if (copy.free_row) ++*copy.free_row;
  copy.notes_from_one.clear();
  return copy;
}

std::ostream& operator<<(std::ostream& out, const Report& report) {
  const std::string cause = report.cause == Cause::none ? "" : detail::join("\ncause     ", to_string(report.cause));
  // Joined apart, so that the stream's own format flags neither matter nor change.
  out << detail::join(std::setprecision(3), "status    ", to_string(report.status), " after ", report.iterations,
                      report.iterations == 1 ? " iteration" : " iterations", cause, "\nresidual  ",
                      report.relative_residual, " relative, ", report.residual, " absolute\nmethod    ", report.solver,
                      " with preconditioner ", report.preconditioner, "\ntime      ", report.setup_seconds,
                      " s setup, ", report.solve_seconds, " s solve\n");
  for (const std::string& note : report.notes) out << "note      " << note << '\n';
  return out;
}

}  // namespace kola
