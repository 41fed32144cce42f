// The notes of a report, and the advice that follows a failure.
#pragma once

#include <kola/krylov/report.hpp>

#include "base/wordings.hpp"

namespace kola::detail {

/// What the caller left to `auto`, which is then not worth advising.
struct AutomaticChoices {
  bool solver = false;
  bool preconditioner = false;
  bool is_direct = false;  ///< Whether the method only refines a direct solve.
};

/// What the advice depends on, beyond the report.
struct FailureDetails {
  AutomaticChoices automatic;
  bool has_rhs_in_empty_rows = false;
  bool declares_nullspace = false;
  bool would_pass_by_default = false;    ///< Whether the solve fails only because the caller set rtol.
  bool has_extreme_row_scaling = false;  ///< Whether some free rows are lost in the rounding of others.
};

/// One sentence on what to do about the failure of this report.
std::string advice(const Report& report, const FailureDetails& details);

inline void add_note(Report& report, const Wordings& note, bool in_front = false) {
  report.notes.insert(in_front ? report.notes.begin() : report.notes.end(), note.from_zero);
  if (note.from_one != note.from_zero) report.notes_from_one[note.from_zero] = note.from_one;
}

}  // namespace kola::detail
