#include <array>
#include <iomanip>
#include <kola/base/error.hpp>
#include <kola/krylov/report.hpp>
#include <ostream>

namespace kola {

namespace {

/// `names` are in the order of the enumerators.
template <class Enumeration, std::size_t count>
const char* name_in(const std::array<const char*, count>& names, Enumeration value) {
  const auto index = static_cast<std::size_t>(value);
  return index < count ? names[index] : "unknown";
}

}  // namespace

const char* to_string(Status status) {
  return name_in(std::array{"converged", "iteration_limit", "stagnated", "breakdown", "indefinite", "not_finite"},
                 status);
}

const char* to_string(Cause cause) {
  return name_in(std::array{"none", "singular", "rounding", "diverged", "slow", "time_limit", "unknown"}, cause);
}

const char* to_string(Upkeep upkeep) { return name_in(std::array{"keep", "refresh", "rebuild"}, upkeep); }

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
