// What a report tells its reader beyond the verdict.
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

struct Circumstances {
  AutomaticChoices automatic;
  bool loads_empty_rows = false;
  bool declares_nullspace = false;
  bool would_pass_by_default = false;  ///< Whether only a named rtol is missed.
  bool has_swamping_rows = false;      ///< Whether some free rows are lost in the rounding of others.
};

/// One sentence on what to do about the failure of this report.
std::string advice(const Report& report, const Circumstances& circumstances);

inline void add_note(Report& report, const Wordings& note, bool in_front = false) {
  report.notes.insert(in_front ? report.notes.begin() : report.notes.end(), note.from_zero);
  if (note.from_one != note.from_zero) report.notes_from_one[note.from_zero] = note.from_one;
}

}  // namespace kola::detail
